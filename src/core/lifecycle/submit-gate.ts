import { paths } from '../../ledger/model/paths';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { readSidecars } from '../../ledger/records/sidecar';
import { SECTIONS, type Ticket } from '../../ledger/tickets/ticket';
import { planPath } from '../reviews/plan';
import { blockersOfLastRound, RESOLUTIONS } from '../reviews/rework';
import { checkIfFailing, gateCheck, type GateCheck } from '../tickets/gate-check';
import { inState } from '../tickets/identity';
import { matchesBaseline } from '../tickets/sealing/drift';

export function hasPlan(ledger: Ledger, ticket: Ticket): GateCheck {
  const path = paths.plan(ticket.id, ticket.round);
  const fault = {
    line: ticket.front.lineOf('plan-exempt'),
    message: `Round ${ticket.round} has no plan. Write ${path}.`,
  };
  return gateCheck('plan_evidence', `${path}|json`, ticket.planExemption || planPath(ledger, ticket) ? [] : [fault]);
}

export function allTicked(ticket: Ticket, { underGate = true } = {}): GateCheck {
  const section = `## ${SECTIONS.criteria}`;
  const open = ticket.criteria.filter(({ checked }) => !checked);
  const faults =
    ticket.criteria.length > 0
      ? open.map(({ number, label, line }) => ({ line, message: `AC${number} is not ticked: ${label}` }))
      : [{ line: ticket.lineOfSection(SECTIONS.criteria), message: 'The ticket has no acceptance criteria.' }];
  const evidence = underGate && faults.length > 0 ? { section, unchecked: open.map(({ label }) => label) } : section;
  return gateCheck('acceptance_criteria_checked', evidence, faults);
}

export function reworkResolved(ledger: Ledger, ticket: Ticket): GateCheck {
  const open = blockersOfLastRound(ledger, ticket).filter(({ resolved }) => !resolved);
  const faults = open.map(({ title, sidecar, headingLine }) => ({
    path: sidecar,
    line: headingLine,
    message: `Answer the blocker "${title}" under "## ${RESOLUTIONS}" in ${paths.plan(ticket.id, ticket.round)}.`,
  }));
  const evidence =
    open.length > 0 ? { unresolved_prior_blocking: open.map(({ title }) => title) } : 'no blocker is left open';
  return gateCheck('rework_resolutions', evidence, faults);
}

/** A pickup by other tools that died halfway leaves the old round number, and the old reviews would decide again. */
export const isHalfPickedUp = (ledger: Ledger, ticket: Ticket): boolean =>
  ticket.state === 'in-progress' &&
  ticket.front.text('status') === 'rejected' &&
  readSidecars(ledger, ticket.id, ticket.round).length > 0;

/** The protocol's four checks, and drift. A missing baseline is excused here; whether it may be is a matter of proof. */
export function submitChecks(ledger: Ledger, ticket: Ticket): GateCheck[] {
  const baseline = readBaseline(ledger, ticket.id);
  const halfMoved = {
    line: ticket.front.lineOf('status'),
    message: 'Its last pickup was cut short. Run "ct2 verify --repair".',
  };
  const parked = {
    line: ticket.front.lineOf('status'),
    message: `Some of its work is still parked. "ct2 unpark ${ticket.id}" restores it.`,
  };
  return [
    inState('submit_gate_state', ticket, 'in-progress'),
    ...checkIfFailing('submit_gate_round', isHalfPickedUp(ledger, ticket) ? [halfMoved] : []),
    ...checkIfFailing('submit_gate_parked', ledger.exists(paths.stamp(ticket.id, 'parked')) ? [parked] : []),
    ...(baseline ? [matchesBaseline(ticket, baseline)] : []),
    allTicked(ticket),
    hasPlan(ledger, ticket),
    reworkResolved(ledger, ticket),
  ];
}
