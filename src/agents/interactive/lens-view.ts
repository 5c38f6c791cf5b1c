/** What a lens is shown. It is built up from the work itself, so that nothing of the other side's can slip in. */
import { ALL_CODE } from '../../core/git/files/fingerprint';
import { submittedChange } from '../../core/reviews/change';
import { doubtsOf, QUESTIONS } from '../../core/reviews/doubts';
import { planPath } from '../../core/reviews/plan';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { paths } from '../../ledger/model/paths';
import type { Side } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { readSidecar } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';

const MAX_DIFF_LENGTH = 60_000;

export const awaitsLens = (ledger: Ledger, { id, round, state }: Ticket, side: Side): boolean =>
  state === 'in-review' && !ledger.exists(paths.sidecar(id, side, round));

async function diffOf(ledger: Ledger, { base, commit }: { base: string; commit: string }): Promise<string> {
  const git = new Git(ledger.project);
  const diff = await git.run('diff-tree', '-r', '--patch', '--find-renames', base, commit, '--', ...ALL_CODE);
  if (diff.length <= MAX_DIFF_LENGTH) return diff;
  return `${diff.slice(0, MAX_DIFF_LENGTH)}\n[Cut short. Read the rest with: git diff ${base} ${commit} -- FILE]`;
}

export async function lensView(ledger: Ledger, ticket: Ticket, side: Side) {
  const { id, title, state, round, touchedFiles, planExemption } = ticket;
  // The frontmatter holds the last round's verdicts.
  const text = ticket.lines.slice(ticket.front.closeLine).join('\n').trim();
  const outline = { id, title, state, round, touched_files: touchedFiles, text };
  if (state !== 'in-review') return outline;

  const { range, files, caveat, outsideScope, alteredTests } = await submittedChange(ledger, ticket);
  const plan = planPath(ledger, ticket);
  return {
    ...outline,
    awaits_your_review: awaitsLens(ledger, ticket, side),
    guidance: ledger.readIfAble(paths.lensRules(side)),
    changed_since_sealing: matchesBaseline(ticket, readBaseline(ledger, id)).problems.map(({ message }) => message),
    plan: plan && ledger.readIfAble(plan),
    plan_exempt: planExemption,
    your_last_review: round > 0 ? readSidecar(ledger, id, side, round - 1)?.text : undefined,
    change: { ...range, caveat, files, outside_scope: outsideScope, altered_tests: alteredTests },
    doubts: doubtsOf(ledger, ticket).map(({ code, message, files }) => ({
      code,
      message,
      files,
      question: QUESTIONS[code],
    })),
    diff: range && (await diffOf(ledger, range)),
  };
}
