import path from 'node:path';
import { diagnose, type Diagnosis } from '../../agents/doctor';
import { diagnoseCheckout } from '../../agents/doctor-checkout';
import { findLedger } from '../../ledger/reader/locate';
import { type CommandSpec, failIf, PROJECT_DIR } from '../support/command';
import { report } from '../support/output';
import { checkProgress } from '../support/progress';

const linesOf = ({ name, usable, detail, fix }: Diagnosis): string[] => [
  `${usable ? 'ok  ' : 'no  '}${name.padEnd(9)}${detail}`,
  ...(fix ? [`    → ${fix}`] : []),
];

export const doctor: CommandSpec = {
  summary: 'Say which of git, gh and the agents are usable, and how to mend the rest',
  examples: ['ct2 doctor', 'ct2 doctor --checkout'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--checkout', 'also set up a fresh checkout, and see whether the checks can start there')
      .option('--strict', 'exit 1 unless every role has a usable agent, and any checkout that was tried works')
      .action(async (folder, options) => {
        const ledger = findLedger(folder ?? '.', { upward: folder === undefined });
        const { tools, roles } = await diagnose(ledger?.project ?? path.resolve(folder ?? '.'), ledger);
        const checkout =
          options.checkout && ledger ? await diagnoseCheckout(ledger, checkProgress(options)) : undefined;
        const ready = roles.length > 0 && [...roles, ...(checkout ?? [])].every(({ usable }) => usable);
        const ofRoles = ledger
          ? roles.flatMap(linesOf)
          : ['There is no ledger here, so no role was looked at. "ct2 init" makes one.'];
        const ofCheckout = checkout ? ['', ...checkout.flatMap(linesOf)] : [];
        report(options, { ready, tools, roles, checkout }, [...tools.flatMap(linesOf), '', ...ofRoles, ...ofCheckout]);
        failIf(Boolean(options.strict) && !ready);
      }),
};
