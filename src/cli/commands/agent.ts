import { Argument, Option } from '@commander-js/extra-typings';
import spawn from 'cross-spawn';
import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';
import { argumentsFor, defaultVendor, findProgram, OPENABLE_ROLES } from '../../agents/interactive/launch';
import { seatOf, takeRole } from '../../agents/interactive/seats';
import { programNameOf, vendorsFor } from '../../agents/vendors';
import { VENDORS } from '../../ledger/config/agent-settings';
import { openTicket } from '../../ledger/tickets/catalog';
import { childEnvironment } from '../../system/processes';
import { type CommandSpec, ledgerIn, PROJECT_DIR_OPTION } from '../support/command';
import { report, warn } from '../support/output';

/** Hands the terminal to a program, and returns its exit code. */
async function handOver(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { cwd, env: childEnvironment(env), stdio: 'inherit' });
  // Ctrl+C reaches it from the terminal, and need not mean "quit" there.
  process.on('SIGINT', () => undefined);
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + os.constants.signals[signal];
}

export const agent: CommandSpec = {
  summary: "Open Claude Code or Codex in a role, with that role's brief and tools, for you to drive",
  examples: ['ct2 agent forge --ticket 014', 'ct2 agent helm --use codex'],
  define: (command) =>
    command
      .addArgument(new Argument('<role>', 'what it is there for').choices(OPENABLE_ROLES))
      .addOption(new Option('--use <agent>', 'by default the one installed; lens-cx prefers codex').choices(VENDORS))
      .option('--ticket <ticket>', 'the ticket to begin with')
      .option('--dry-run', 'print the command, and start nothing')
      .option(...PROJECT_DIR_OPTION)
      .action(async (role, options) => {
        const ledger = ledgerIn(options.projectDir);
        takeRole(role);
        const ticket = options.ticket === undefined ? undefined : openTicket(ledger, options.ticket).id;
        const vendor = options.use ?? defaultVendor(ledger, role);
        if (seatOf(role) === 'lens' && vendor !== vendorsFor(role)[0])
          warn(`${vendor} usually gives the other review. If it writes both reviews, they are not independent.`);
        const args = argumentsFor(ledger, vendor, { role, ticket, launcher: path.join(__dirname, 'bin', 'ct2') });
        if (options.dryRun) {
          const words = [programNameOf(vendor), ...args];
          return report(options, { role, agent: vendor, command: words, project_dir: ledger.workdir }, words);
        }
        process.exitCode = await handOver(findProgram(vendor), args, ledger.workdir, { CT2_TICKET: ticket });
      }),
};
