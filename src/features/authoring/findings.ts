import { sealAdvice, sealProblems } from '../../core/lifecycle/seal';
import { dependencyFaults } from '../../core/tickets/dependencies';
import { ticketProblems } from '../../core/tickets/problems';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { type Problem, withoutRepeats } from '../../ledger/model/problem';
import { readBaseline } from '../../ledger/records/baseline';
import type { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { overlapWarnings, type Scope } from './overlap';

/** Everything to tell someone who has a ticket open: its seal gate while it is a draft, and drift from then on. */
export function findingsFor(catalog: Catalog, ticket: Ticket, openScopes: Scope[]): Problem[] {
  const { ledger } = catalog;
  const problems = ticketProblems(catalog, ticket);
  if (ticket.fault) return problems;
  if (ticket.state === 'draft') {
    problems.push(
      ...sealProblems(catalog, ticket),
      ...sealAdvice(ledger, ticket),
      ...overlapWarnings(ticket, openScopes),
    );
  } else {
    const baseline = readBaseline(ledger, ticket.id);
    const drift = matchesBaseline(ticket, baseline).problems.map((problem) => {
      // What is wrong in the baseline is reported on the ticket, since that is the file on screen.
      const line = problem.path ? ticket.front.lineOf('sealed') : problem.line;
      return { ...problem, line, path: undefined, warning: !baseline };
    });
    problems.push(...drift, ...(ticket.state === 'done' ? [] : dependencyFaults(catalog, ticket)));
  }
  return withoutRepeats(problems);
}
