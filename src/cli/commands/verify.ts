import { DELETED_FILES } from '../../features/health/invariants';
import { fails, isBroken, verify as verifyLedger } from '../../features/health/verify';
import { RESTORE_OR_FORGET } from '../../ledger/backup/missing';
import { plural } from '../../ledger/text/lines';
import { type CommandSpec, failIf, ledgerIn, PROJECT_DIR } from '../support/command';
import { formatProblems, report, warn } from '../support/output';

export const verify: CommandSpec = {
  summary: 'Check that the files in .ct2 agree with each other',
  examples: ['ct2 verify --repair'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--repair', 'mend what can be fixed with nothing lost')
      .option('--strict-sealed-baseline', 'count a missing baseline as a failure')
      .action(async (folder, options) => {
        const ledger = ledgerIn(folder);
        const { repair, strictSealedBaseline: strictBaseline } = options;
        const { ok, invariants, repaired, warnings } = await verifyLedger(ledger, { repair, strictBaseline });
        warnings.forEach(warn);

        const checks = invariants.map((invariant) => ({
          name: invariant.name,
          ok: !fails(invariant),
          advisory: (isBroken(invariant) && invariant.advisory) || undefined,
          evidence:
            invariant.problems.map(({ path, line, message }) => `${path}:${line}: ${message}`).join('\n') || 'holds',
        }));
        // The configuration's warnings went to stderr when the ledger was opened.
        const problems = invariants
          .filter(({ name }) => name !== 'config')
          .flatMap(({ name, problems, advisory }) =>
            problems.map((problem) => ({ ...problem, code: name, warning: advisory })),
          );
        const hasDeletions = problems.some(({ code }) => code === DELETED_FILES);
        report(options, { ok, project_dir: ledger.project, checks, repaired }, [
          ...repaired.map((name) => `Repaired ${name}.`),
          ...formatProblems(ledger.project, problems),
          ...(ok ? [] : [`${plural(invariants.filter(fails).length, 'check')} failed.`]),
          ...(hasDeletions ? [RESTORE_OR_FORGET] : ok ? ['The .ct2 folder is sound.'] : []),
        ]);
        failIf(!ok);
      }),
};
