import { conclude } from '../../app/conclude-review';
import { readyToReconcile } from '../../core/lifecycle/reconcile';
import { publishReview } from '../../core/reviews/publish';
import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { type CommandSpec, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { reportFailure } from '../support/failure';
import { describeMove, moveJson } from '../support/move-report';
import { note, problemJson, report, warn, warnOf } from '../support/output';

export const sidecarPublish: CommandSpec = {
  summary: 'Validate a finished review and publish it, once and for good',
  examples: ['ct2 sidecar-publish .ct2/.tmp/review.md 014-cc-r0.md'],
  define: (command) =>
    command
      .argument('<source>', 'the review, relative to the project; deleted once published')
      .argument('<name>', 'its name in reviews/: ID-SIDE-rROUND.md')
      .option(...PROJECT_DIR_OPTION)
      .action(async (source, name, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const { path, warnings } = await publishReview(ledger, source, name);
        warnOf(ledger.project, warnings);
        report(options, { path, warnings: warnings.map(problemJson) }, `Published ${path}`);
      }),
};

const RECONCILE_EXITS = { ambiguous: 2, unreadable: 2, unproven: 3, 'not-found': 1 };
/** Discovery exits with the worst code that it saw. */
const WORST_FIRST = [2, 1, 3];

async function reconcileAndReport(
  ledger: WritableLedger,
  id: string,
  round: number | undefined,
  options: { actor?: string; publish: boolean },
) {
  const actor = options.actor || process.env.CT2_RECONCILER_ACTOR || undefined;
  const { result, ...outcome } = await conclude(ledger, id, round, { ...options, actor });
  if (result.outcome === 'idle')
    return { data: { ticket: null, to: null, reason: result.reason }, line: result.reason };

  const { ticket: moved, warnings } = result;
  warnOf(ledger.project, warnings);
  outcome.notes.forEach(note);
  outcome.warnings.forEach(warn);
  return { data: moveJson(moved, warnings), line: describeMove(moved) };
}

export const reconcile: CommandSpec = {
  summary: 'Turn two reviews into one verdict. Nothing else puts a ticket in done',
  examples: ['ct2 reconcile 014', 'ct2 reconcile --discover'],
  exits: RECONCILE_EXITS,
  define: (command) =>
    command
      .argument('[id]', 'the ticket; with --discover, the project')
      .argument('[round]', 'its review round; by default, the current one')
      .option('--discover', 'reconcile every ticket whose two reviews are in')
      .option('--actor <name>', 'the sender of any message')
      .option('--no-publish', 'leave the pull request alone, whatever the configuration says')
      .option(...PROJECT_DIR_OPTION)
      .action(async (id, round, options) => {
        const ledger = writableLedgerIn(options.projectDir ?? (options.discover ? id : undefined));
        if (!options.discover) {
          if (id === undefined) throw new Refusal('usage', 'Give an id, or --discover.');
          if (!/^\d+$/.test(id + (round ?? '')))
            throw new Refusal('not-found', 'The id and the round are digits, as in "ct2 reconcile 014 0".');
          const { data, line } = await reconcileAndReport(
            ledger,
            id,
            round === undefined ? undefined : Number(round),
            options,
          );
          return report(options, data, line);
        }

        const reconciled = [];
        const exits: number[] = [];
        for (const ticket of readyToReconcile(ledger)) {
          try {
            reconciled.push(await reconcileAndReport(ledger, ticket.id, ticket.round, options));
          } catch (error) {
            exits.push(reportFailure(error, RECONCILE_EXITS));
          }
        }
        const lines =
          reconciled.length + exits.length > 0 ? reconciled.map(({ line }) => line) : 'No ticket has both its reviews.';
        report(options, { results: reconciled.map(({ data }) => data), failed: exits.length }, lines);
        process.exitCode = WORST_FIRST.find((code) => exits.includes(code)) ?? 0;
      }),
};
