import type { Ledger } from '../../ledger/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';
import type { State } from '../../ledger/vocabulary';
import { PLANNED_STATES } from '../tickets/plan';
import { duplicateId } from '../tickets/problems';
import { type Check, checkIfFailing, waived } from './check';
import { bothApproved, hasClaim, hasRoundEvidence, verdictApproved } from './done-gate';
import { matchesBaseline } from './drift';
import { idMatchesName, inState, requiredFields, statusMatchesFolder } from './identity';
import { planningLints } from './lints';
import { draftChecks } from './seal-gate';
import { allTicked, hasPlan, reworkResolved } from './submit-gate';

export interface Gates {
  seal?: boolean;
  submit?: boolean;
  done?: boolean;
}

export interface AuditReport {
  schema_version: '1';
  audited_at: string;
  complete: boolean;
  tickets_checked: number;
  errors: string[];
  tickets: {
    ticket: string;
    ticket_id: string;
    state: State;
    path: string;
    round: string;
    ok: boolean;
    checks: Check[];
  }[];
}

/** Every check of one ticket, in the protocol's order. */
function auditTicket(catalog: Catalog, ticket: Ticket, gates: Gates): Check[] {
  const { ledger } = catalog;
  const { state } = ticket;
  const isDone = state === 'done';
  const underGate = Boolean(gates.submit || gates.done);
  const enforcedIf = (enforced: boolean | undefined, check: Check) => (enforced ? check : waived(check));
  return [
    ...checkIfFailing('readable', ticket.fault ? [ticket.fault] : []),
    statusMatchesFolder(ticket),
    requiredFields(ledger, ticket),
    idMatchesName(ticket),
    ...checkIfFailing('unique_id', duplicateId(catalog, ticket)),
    ...(gates.seal ? [inState('seal_gate_state', ticket, 'draft')] : []),
    ...(gates.seal && state === 'draft' ? [...draftChecks(catalog, ticket), ...planningLints(ledger, ticket)] : []),
    ...(gates.submit ? [inState('submit_gate_state', ticket, 'in-progress'), reworkResolved(ledger, ticket)] : []),
    ...(gates.done ? [inState('done_gate_state', ticket, 'in-review')] : []),
    ...(state === 'draft' ? [] : [matchesBaseline(ticket, readBaseline(ledger, ticket.id))]),
    enforcedIf(PLANNED_STATES.includes(state), hasPlan(ledger, ticket)),
    enforcedIf(underGate || isDone || state === 'in-review', allTicked(ticket, { underGate })),
    enforcedIf(isDone || gates.done, bothApproved(ledger, ticket)),
    enforcedIf(isDone, verdictApproved(ticket)),
    enforcedIf(isDone, hasClaim(ledger, ticket)),
    ...(gates.done ? [hasRoundEvidence(ledger, ticket)] : []),
  ];
}

export function auditLedger(ledger: Ledger, query: string | undefined, gates: Gates): AuditReport {
  const catalog = new Catalog(ledger);
  const files = query === undefined ? catalog.files() : catalog.matching(query);
  const errors: string[] = [];
  if (query === undefined) {
    ledger.claims.readAll();
    for (const [gate, asked] of Object.entries(gates)) if (asked) errors.push(`--${gate}-gate needs --ticket.`);
  } else if (files.length === 0) errors.push(`No ticket matches "${query}".`);

  const tickets = files.flatMap((file) => {
    const ticket = readTicket(ledger, file);
    if (!ticket) return [];
    const checks = auditTicket(catalog, ticket, gates);
    const { name, id, state, path, round } = ticket;
    return { ticket: name, ticket_id: id, state, path, round: String(round), ok: checks.every(({ ok }) => ok), checks };
  });
  const complete = errors.length === 0 && tickets.every(({ ok }) => ok);
  return { schema_version: '1', audited_at: timestamp(), complete, tickets_checked: tickets.length, errors, tickets };
}
