import { Argument, Command, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { findLedger } from '../../ledger/reader/locate';
import { Catalog } from '../../ledger/tickets/catalog';
import type { CommandSpec } from '../support/command';
import { report } from '../support/output';
import { COMMANDS } from './index';

const MOST_IN_A_STATE = 200;

/** Each asks us, so that none goes out of date. Where we offer nothing, the shell offers files. */
const SCRIPTS = {
  bash: `_ct2() { COMPREPLY=($(ct2 completion --suggest="\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)); }
complete -o default -F _ct2 ct2`,
  zsh: `_ct2() { local -a found=($(ct2 completion --suggest="\${words[1,CURRENT]}" 2>/dev/null)); (( $#found )) && compadd -a found || _files; }
compdef _ct2 ct2`,
  fish: `complete -c ct2 -a '(ct2 completion --suggest=(commandline -cp) 2>/dev/null)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName ct2 -ScriptBlock {
  param($word, $ast, $at)
  $length = $at - $ast.Extent.StartOffset
  ct2 completion "--suggest=$("$ast".PadRight($length).Substring(0, $length))"
}`,
};

function ticketIds(): string[] {
  const ledger = findLedger(process.cwd(), { upward: true });
  return ledger
    ? STATES.flatMap((state) => new Catalog(ledger).newest(state, MOST_IN_A_STATE).map(({ id }) => id))
    : [];
}

const valuesOf = (taker?: { name(): string; argChoices?: string[] }): string[] =>
  taker?.argChoices ?? (taker && /^(tickets?|ids|depends-on)$/.test(taker.name()) ? ticketIds() : []);

async function candidatesAfter([name, ...words]: string[], partial: string): Promise<string[]> {
  if (name === undefined || name === 'help') return [...Object.keys(COMMANDS), '--help', '--version'];
  if (!Object.hasOwn(COMMANDS, name)) return [];
  const root = new Command(name).option('--json');
  (await COMMANDS[name]!()).define(root);
  const command: CommandUnknownOpts = root.commands.find((each) => each.name() === words[0]) ?? root;
  const options = [...new Set([...command.options, ...root.options])].filter(({ hidden }) => !hidden);
  const takingValue = (word?: string) => options.find(({ long, required }) => required && long === word);

  if (partial.startsWith('-')) return [...options.flatMap(({ long }) => long ?? []), '--help'];
  if (takingValue(words.at(-1))) return valuesOf(takingValue(words.at(-1)));
  if (command.commands.length > 0) return command.commands.map((each) => each.name());
  const given = words.filter((word, index) => !word.startsWith('-') && !takingValue(words[index - 1]));
  const { registeredArguments: takers } = command;
  return valuesOf(takers[given.length - Number(command !== root)] ?? takers.find(({ variadic }) => variadic));
}

export const completion: CommandSpec = {
  summary: 'Print a script that completes commands, flags and ticket ids in your shell',
  examples: ['eval "$(ct2 completion bash)"', 'ct2 completion fish | source'],
  define: (command) =>
    command
      .addArgument(new Argument('[shell]').choices(Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[]))
      .option('--suggest <line>', 'what the script calls: list what may end this command line')
      .action(async (shell, options) => {
        if (shell) return report(options, { script: SCRIPTS[shell] }, SCRIPTS[shell]);
        if (options.suggest === undefined)
          throw new Refusal('usage', `Name a shell: ${Object.keys(SCRIPTS).join(', ')}.`);
        const [, ...words] = options.suggest.trimStart().split(/\s+/);
        const partial = words.pop() ?? '';
        // A shell may expand what it is offered, and a ticket's name is anyone's text.
        const suggestions = (await candidatesAfter(words, partial)).filter(
          (each) => each.startsWith(partial) && /^[\w.-]+$/.test(each),
        );
        report(options, { suggestions }, suggestions);
      }),
};
