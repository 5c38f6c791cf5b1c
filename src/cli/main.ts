import { Command } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { allowCaching } from '../ledger/reader/cache';
import { installedProtocol } from '../ledger/reader/protocol';
import { COMMANDS, GROUPS } from './commands/index';
import { type CommandSpec, finishUp } from './support/command';
import { leaveEditorReport } from './support/editor-report';
import { reportFailure } from './support/failure';
import { write } from './support/output';
import { stopSpinner } from './support/terminal';

const groupOf = (name: string): string =>
  `${Object.keys(GROUPS).find((group) => Object.hasOwn(GROUPS[group]!, name))}:`;

export const COMMAND_NAMES = Object.keys(COMMANDS);

const examplesHelp = (examples: string[]): string => `\nExample:\n${examples.map((line) => `  ${line}`).join('\n')}`;

function createProgram(specs: Map<string, CommandSpec>): Command {
  const program = new Command('ct2')
    .description('Plan tickets, build them, and see what is really done.')
    .version(`ct2 ${version}, protocol ${installedProtocol()}`, '--version')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => write(text), writeErr: (text) => write(text, 'stderr') })
    .exitOverride()
    .addHelpText(
      'after',
      examplesHelp(['ct2 start 014 && git commit -a && ct2 submit && ct2 review 014 && ct2 land 014']),
    );
  for (const [name, spec] of specs) {
    const command = program
      .command(name)
      .helpGroup(groupOf(name))
      .description(spec.summary)
      .option('--json', 'print one JSON object');
    spec.define(command);
    for (const each of [command, ...command.commands]) {
      const usage = [each.parent === program ? name : `${name} ${each.name()}`, each.usage()].join(' ');
      each
        .addHelpText('after', examplesHelp(spec.examples))
        .showHelpAfterError(`Usage: ct2 ${usage}\nAdd --help for more.`);
    }
  }
  return program;
}

/** A `ct2-NAME` launcher passes its name. */
export async function main(launcher?: string): Promise<void> {
  const args = [...(launcher ? [launcher] : []), ...process.argv.slice(2)];
  allowCaching();
  const [name = ''] = args;
  const specs = new Map<string, CommandSpec>();
  try {
    for (const each of COMMAND_NAMES.includes(name) ? [name] : COMMAND_NAMES) specs.set(each, await COMMANDS[each]!());
    if (launcher) args.splice(1, 0, ...(specs.get(launcher)?.launcherArgs ?? []));
    await createProgram(specs).parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = reportFailure(error, specs.get(name)?.exits, args.includes('--json'));
  }
  stopSpinner();
  await finishUp({
    remind: !['verify', 'needs-you', 'restore'].includes(name),
    publish: !args.includes('--no-publish'),
  });
  leaveEditorReport();
}
