import type { Problem } from '../../ledger/model/problem';
import type { ProofState } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { readSubmission } from '../../ledger/records/submission';
import { listSome } from '../../ledger/text/lines';
import type { Criterion } from '../../ledger/tickets/criteria';
import type { Ticket } from '../../ledger/tickets/ticket';
import { ranNoTest } from './judge';
import { type CheckRun, runsOf, runsOfBinding } from './runs';

export interface CriterionProof extends Criterion {
  state: ProofState;
  commands: string[];
  /** The run that decides the state. */
  run?: CheckRun;
  /** A check of it passed before any work was done, so passing now does not show the work. */
  passedBeforeWork: boolean;
  /** Undefined until that has been tried. */
  failedWithoutChange?: boolean;
}

/** It holds for a ticket when either file says so, so that editing the configuration cannot lift it from sealed work. */
export const isProofRequired = (ledger: Ledger, ticket: Ticket): boolean =>
  ledger.config.proof === 'required' || readBaseline(ledger, ticket.id)?.proofRequired === true;

/** Until it is submitted, a ticket is judged on its working files. From then on, on the submitted snapshot. */
export const isJudgedOnWorkingFiles = ({ state }: Ticket): boolean =>
  ['draft', 'backlog', 'in-progress'].includes(state);

function judge(
  criterion: Criterion,
  runsByCommand: CheckRun[][],
  code: string | undefined,
): Pick<CriterionProof, 'state' | 'run'> {
  const onThisCode = runsByCommand.map((runs) =>
    code ? runs.findLast(({ fingerprint }) => fingerprint === code) : undefined,
  );
  const failed = onThisCode.find((run) => run && !run.ok);
  if (failed) return { state: 'failing', run: failed };
  if (onThisCode.length > 0 && onThisCode.every(Boolean)) return { state: 'proven', run: onThisCode.at(-1) };
  const elsewhere = runsByCommand.find((runs, index) => runs.length > 0 && !onThisCode[index])?.at(-1);
  if (elsewhere) return { state: 'stale', run: elsewhere };
  return { state: criterion.checked ? 'claimed' : 'open' };
}

/** `workingFingerprint` is needed only before submitting. Without it, every run on the working files is stale. */
export function proofOf(ledger: Ledger, ticket: Ticket, workingFingerprint?: string): CriterionProof[] {
  const bindings =
    ticket.state === 'draft' ? ticket.bindings : (readBaseline(ledger, ticket.id)?.bindings ?? ticket.bindings);
  const runs = bindings.length > 0 ? runsOf(ledger, ticket) : [];
  const submission = isJudgedOnWorkingFiles(ticket) ? undefined : readSubmission(ledger, ticket.id, ticket.round);
  const code = isJudgedOnWorkingFiles(ticket) ? workingFingerprint : submission?.fingerprint;
  return ticket.criteria.map((criterion) => {
    const own = bindings.filter(({ ac }) => ac === criterion.number);
    const runsByCommand = own.map((binding) => runsOfBinding(runs, binding, bindings));
    const without = submission?.trials?.without_change.filter(({ ac }) => ac === criterion.number) ?? [];
    const failedWithoutChange = without.length > 0 ? without.some(({ ok }) => !ok) : undefined;
    return {
      ...criterion,
      failedWithoutChange,
      ...judge(criterion, runsByCommand, code),
      commands: own.map(({ command }) => command),
      // A whole suite passes before the work too, and may yet fail without it once the new tests are in.
      passedBeforeWork:
        !failedWithoutChange && runsByCommand.some((each) => each.findLast(({ beforeWork }) => beforeWork)?.ok),
    };
  });
}

function whyUnproven({ state, run }: CriterionProof): string {
  if (state === 'failing' && run?.stopped === 'timed-out')
    return `fails its check, which outran command_timeout_sec: ${run.command}`;
  if (state === 'failing' && ranNoTest(run?.tests)) return `fails its check, because no test ran: ${run?.command}`;
  if (state === 'failing') return `fails its check: ${run?.command}`;
  if (run?.changedFiles) {
    return `is not proven, because files changed while its check ran: ${listSome(run.changedFiles)}. If the check writes them, have git ignore them.`;
  }
  return state === 'stale'
    ? 'is not proven: its check has not run on this code.'
    : 'is not proven: its check has not run.';
}

/** One problem for each bound criterion that is not proven. */
export const unprovenCriteria = (proof: CriterionProof[]): Problem[] =>
  proof
    .filter(({ commands, state }) => commands.length > 0 && state !== 'proven')
    .map((each) => ({ code: 'proof', line: each.line, message: `AC${each.number} ${whyUnproven(each)}` }));
