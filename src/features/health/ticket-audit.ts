import { bothApproved, hasClaim, hasRoundEvidence, verdictApproved } from '../../core/lifecycle/done-gate';
import { allTicked, hasPlan, reworkResolved } from '../../core/lifecycle/submit-gate';
import { PLANNED_STATES } from '../../core/reviews/plan';
import { checkIfFailing, type GateCheck, waived } from '../../core/tickets/gate-check';
import { idMatchesName, inState, requiredFields, statusMatchesFolder } from '../../core/tickets/identity';
import { duplicateId } from '../../core/tickets/problems';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { planningLints } from '../../core/tickets/sealing/lints';
import { draftChecks } from '../../core/tickets/sealing/seal-gate';
import type { State } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';

export interface AuditGates {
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
    checks: GateCheck[];
  }[];
}

/** Every check of one ticket, in the protocol's order. */
function auditTicket(catalog: Catalog, ticket: Ticket, gates: AuditGates): GateCheck[] {
  const { ledger } = catalog;
  const { state } = ticket;
  const isDone = state === 'done';
  const underGate = Boolean(gates.submit || gates.done);
  const enforcedIf = (enforced: boolean | undefined, check: GateCheck) => (enforced ? check : waived(check));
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

export function auditLedger(ledger: Ledger, query: string | undefined, gates: AuditGates): AuditReport {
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
