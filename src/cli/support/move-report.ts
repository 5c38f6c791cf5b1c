import type { StepReport } from '../../core/git/files/step-report';
import type { Problem } from '../../ledger/model/problem';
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

export function reportMove(
  options: { json?: boolean },
  ledger: Ledger,
  ticket: TicketFile,
  warnings: Problem[] = [],
): void {
  warnOf(ledger.project, warnings);
  report(options, moveJson(ticket, warnings), `${ticket.name} is now in ${ticket.state}.`);
}

export function reportStep<Result extends StepReport>(options: { json?: boolean }, outcome: Result): void {
  outcome.warnings.forEach(warn);
  editorReport.notes = outcome.notes;
  report(options, outcome, outcome.notes);
}
