import path from 'node:path';
import { diagnose, type Diagnosis } from '../../agents/doctor';
import { diagnoseCheckout } from '../../agents/doctor-checkout';
import { tryLive } from '../../flows/backlog/live-trial';
import { findLedger } from '../../ledger/reader/locate';
import { type CommandSpec, failIf, PROJECT_DIR } from '../support/command';
import { report } from '../support/output';
import { checkProgress } from '../support/progress';

const linesOf = ({ name, usable, detail, fix }: Diagnosis): string[] => [
  `${usable ? 'ok  ' : 'no  '}${name.padEnd(9)}${detail}`,
  ...(fix ? [`    → ${fix}`] : []),
];

export const doctor: CommandSpec = {
  summary: 'Say which of git, gh and the agents are usable, and how to fix the rest',
  examples: ['ct2 doctor', 'ct2 doctor --checkout', 'ct2 doctor --live'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--checkout', 'also set up a fresh checkout, and see whether the checks can start there')
      .option('--live', 'also take one tiny ticket through your agents, in a scratch repository; this calls the model')
      .option('--strict', 'exit 1 unless every role has a usable agent, and any checkout that was tried works')
      .action(async (folder, options) => {
        const ledger = findLedger(folder ?? '.', { upward: folder === undefined });
        const { tools, roles } = await diagnose(ledger?.project ?? path.resolve(folder ?? '.'), ledger);
        const checkout =
          options.checkout && ledger ? await diagnoseCheckout(ledger, checkProgress(options)) : undefined;
        const mayTry = options.live && ledger && roles.slice(1).every(({ usable }) => usable);
        const live = mayTry ? await tryLive(ledger, checkProgress(options)) : undefined;
        const tried = [checkout ?? [], live ?? []].flat();
        const ready = roles.length > 0 && [...roles, ...tried].every(({ usable }) => usable);
        const ofRoles = ledger
          ? roles.flatMap(linesOf)
          : ['There is no board here, so no role was looked at. "ct2 init" makes one.'];
        const ofCheckout = tried.length > 0 ? ['', ...tried.flatMap(linesOf)] : [];
        report(options, { ready, tools, roles, checkout, live }, [
          ...tools.flatMap(linesOf),
          '',
          ...ofRoles,
          ...ofCheckout,
        ]);
        failIf(Boolean(options.strict ?? options.live) && !ready);
      }),
};
