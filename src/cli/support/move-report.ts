import type { StepReport } from '../../core/git/files/step-report';
import type { Problem } from '../../ledger/model/problem';
import type { State } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import type { TicketFile } from '../../ledger/tickets/ticket';
import { editorReport } from './editor-report';
import { problemJson, report, warn, warnOf } from './output';

export const moveJson = ({ name, state, path }: TicketFile, warnings: Problem[] = []) => ({
  ticket: name,
  to: state,
  path,
  warnings: warnings.map(problemJson),
});

const PLACES: Record<State, string> = {
  draft: 'is now a draft',
  backlog: 'is now in the backlog',
  'in-progress': 'is now in progress',
  'in-review': 'is now in review',
  rejected: 'is now waiting for rework',
  escalated: 'now needs a decision',
  done: 'is now done',
};

export const describeMove = ({ name, state }: TicketFile): string => `${name} ${PLACES[state]}.`;

export function reportMove(
  options: { json?: boolean },
  ledger: Ledger,
  ticket: TicketFile,
  warnings: Problem[] = [],
): void {
  warnOf(ledger.project, warnings);
  report(options, moveJson(ticket, warnings), describeMove(ticket));
}

export function reportStep<Result extends StepReport>(options: { json?: boolean }, outcome: Result): void {
  outcome.warnings.forEach(warn);
  editorReport.notes = outcome.notes;
  report(options, outcome, outcome.notes);
}
