import type { Ledger } from '../ledger/ledger';
import type { Problem } from '../ledger/problem';
import type { TicketFile } from '../ledger/tickets/ticket';
import type { Delivery } from '../workflow/delivery/branches';
import { editorReport } from './editor-report';
import { warnOf, problemJson, report, warn } from './output';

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

export function reportDelivery<Result extends Delivery>(options: { json?: boolean }, delivery: Result): void {
  delivery.warnings.forEach(warn);
  editorReport.notes = delivery.notes;
  report(options, delivery, delivery.notes);
}
