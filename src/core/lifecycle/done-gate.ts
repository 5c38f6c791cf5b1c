import { paths } from '../../ledger/model/paths';
import { errorsIn } from '../../ledger/model/problem';
import { SIDES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { readSidecar } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import { SECTIONS, type Ticket } from '../../ledger/tickets/ticket';
import { isWithheld } from '../reviews/visibility';
import { gateCheck, type GateCheck, type GateFault } from '../tickets/gate-check';
import { matchesBaseline } from '../tickets/sealing/drift';
import { type CheckRun, claimsSinceSealing, runsOf, runsOfBinding } from '../verify/runs';
import { allTicked, hasPlan } from './submit-gate';

export function bothApproved(ledger: Ledger, ticket: Ticket): GateCheck {
  const faults: GateFault[] = [];
  const evidence = SIDES.map((side) => {
    const path = ledger.absolute(paths.sidecar(ticket.id, side, ticket.round));
    const sidecar = readSidecar(ledger, ticket.id, side, ticket.round);
    if (!sidecar) {
      faults.push({
        line: ticket.front.lineOf('review-status'),
        message: `Round ${ticket.round} has no ${side} review.`,
      });
      return { path, ok: false, reason: 'missing' };
    }
    if (isWithheld(ledger, ticket, sidecar)) {
      faults.push({
        line: ticket.front.lineOf('review-status'),
        message: `The ${side} review is hidden until yours is in.`,
      });
      return { path, ok: false, reason: 'hidden' };
    }
    faults.push(...errorsIn(sidecar.problemsFor(ticket)));
    if (sidecar.verdict === 'rejected') {
      faults.push({
        path: sidecar.path,
        line: sidecar.front.lineOf('verdict'),
        message: `The ${side} review rejects it.`,
      });
    }
    const fields = ['verdict', 'ticket', 'reviewer', 'round', 'timestamp'].map(
      (key) => [key, sidecar.front.text(key) ?? null] as const,
    );
    return { path, ...Object.fromEntries(fields), missing_sections: sidecar.missingSections };
  });
  return gateCheck('dual_approved_sidecars', evidence, faults);
}

export function verdictApproved({ front }: Ticket): GateCheck {
  const observed = front.text('verdict') ?? null;
  const fault = {
    line: front.lineOf('verdict'),
    message: `The verdict of a done ticket is "approved", not "${observed}".`,
  };
  return gateCheck('verdict_approved', { observed }, observed === 'approved' ? [] : [fault]);
}

export function hasClaim(ledger: Ledger, ticket: Ticket): GateCheck {
  const kinds = ['command', 'artifact', 'verifier', 'hook-event'];
  const usable = claimsSinceSealing(ledger, ticket).filter(({ ok, kind }) => ok && kinds.includes(kind));
  const fault = {
    line: ticket.lineOfSection(SECTIONS.criteria),
    message: 'No passing evidence is on record for this ticket.',
  };
  return gateCheck(
    'evidence_claim',
    usable.map(({ id, path }) => ({ id, path, path_exists: true })),
    usable.length > 0 ? [] : [fault],
  );
}

export const ROUND_EVIDENCE = 'done_gate_evidence';

/** Each command is judged by its latest result this round, so a later failure cancels a pass. */
export function hasRoundEvidence(ledger: Ledger, ticket: Ticket): GateCheck {
  const round = String(ticket.round);
  const submitted = readSubmission(ledger, ticket.id, ticket.round)?.fingerprint;
  const isOnOtherCode = ({ fingerprint }: CheckRun) => submitted && fingerprint && fingerprint !== submitted;
  const runs = runsOf(ledger, ticket).filter((run) => run.round === round && !isOnOtherCode(run));
  const fresh = [...new Map(runs.map((run) => [`${run.ac} ${run.command}`, run])).values()].filter(({ ok }) => ok);

  const bindings = readBaseline(ledger, ticket.id)?.bindings ?? [];
  const acsOf = (some: typeof bindings) => [...new Set(some.map(({ ac }) => ac))].sort((a, b) => a - b);
  const missing = acsOf(bindings.filter((binding) => !runsOfBinding(runs, binding, bindings).at(-1)?.ok));
  const lineOf = (ac = 0) => ticket.criteria[ac - 1]?.line ?? ticket.lineOfSection(SECTIONS.criteria);
  const record =
    bindings.length > 0 ? `ct2 ac-verify ${ticket.id}` : `ct2 evidence command --ticket ${ticket.id} --round ${round}`;

  if (fresh.length === 0) {
    const reason = `No passing check is on record for round ${round}.`;
    return gateCheck(ROUND_EVIDENCE, { reason, round }, [
      { line: lineOf(), message: `${reason} Record one with "${record}".` },
    ]);
  }
  if (missing.length === 0) {
    return gateCheck(ROUND_EVIDENCE, {
      round,
      fresh_claims: fresh.map(({ id }) => id),
      covered_acs: acsOf(bindings).map(String),
    });
  }
  const evidence = { reason: 'Some bound criteria have no passing check.', round, missing_acs: missing.map(String) };
  const faults = missing.map((ac) => ({
    line: lineOf(ac),
    message: `AC${ac} has no passing check in round ${round}. Run "${record}".`,
  }));
  return gateCheck(ROUND_EVIDENCE, evidence, faults);
}

/** The done gate but for the ticket's place, so that it can also be asked of a ticket that is done already. */
export const doneChecks = (ledger: Ledger, ticket: Ticket): GateCheck[] => [
  allTicked(ticket),
  matchesBaseline(ticket, readBaseline(ledger, ticket.id)),
  hasPlan(ledger, ticket),
  bothApproved(ledger, ticket),
  hasRoundEvidence(ledger, ticket),
];
