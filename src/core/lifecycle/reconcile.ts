import { paths } from '../../ledger/model/paths';
import { errorsIn, inFile, type Problem, Refusal } from '../../ledger/model/problem';
import { SIDES } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readSidecars, type Sidecar } from '../../ledger/records/sidecar';
import { suspectFiles } from '../../ledger/records/step-snapshot';
import { readSubmission } from '../../ledger/records/submission';
import { createFile } from '../../ledger/store/disk';
import { applyEffect, type Effect } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { holderOf } from '../../ledger/store/lock-file';
import { moveTicket } from '../../ledger/store/move';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { assertWhole, readTicket, type Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import { mendedRegressions } from '../tickets/follow-ups';
import { isProofRequired } from '../verify/criteria-proof';
import { doneProblems } from './assurance';
import { ROUND_EVIDENCE } from './done-gate';
import { escalation, notice } from './notices';
import { afterRejection, endOfReview } from './step-back';
import { hasMovedOn } from './withdraw';

export type Reconciliation =
  { outcome: 'idle'; reason: string } | { outcome: 'moved'; ticket: TicketFile; warnings: Problem[] };

const LENS_KEYS = { cc: 'lens-claude', cx: 'lens-codex' } as const;
const idle = (reason: string): Reconciliation => ({ outcome: 'idle', reason });

async function branchProblems(ledger: Ledger, ticket: Ticket): Promise<Problem[]> {
  if (!(await hasMovedOn(ledger, ticket))) return [];
  const message = `${ticket.branch} has changed since it was submitted, and nobody has reviewed that. Submit it again.`;
  return [{ code: 'branch_unchanged', line: ticket.front.lineOf('branch'), message }];
}

function doneGateNotice(ticket: Ticket, from: string, problems: Problem[], held: boolean): Effect {
  const outcome = held
    ? `It stays in review. Fix these and run "ct2 reconcile ${ticket.id} ${ticket.round}", or use "ct2 send-back".`
    : 'It was moved to done all the same, and is not shown as proven.';
  const failures = problems.map(({ code, message }) => `- ${code}: ${message}`).join('\n');
  const body = `Both reviewers approved ${ticket.name} in round ${ticket.round}, but these checks failed:\n\n${failures}\n\n${outcome}`;
  return notice(ticket, {
    from,
    to: 'ct2-helm',
    type: 'done-gate',
    subject: `${ticket.id} was approved without full evidence`,
    body,
  });
}

function lastRoundNotice(ledger: Ledger, ticket: Ticket, from: string, sidecars: Sidecar[]): Effect {
  const reviews = sidecars.map(({ path, blockers }) =>
    [
      path,
      ...(blockers.length > 0 ? blockers.map(({ title }) => `### [BLOCKING] ${title}`) : ['No blocking finding.']),
    ].join('\n'),
  );
  const facts = `It was rejected in round ${ticket.round}, and max_review_rounds is ${ledger.config.maxReviewRounds}.`;
  return escalation(ticket, from, `${ticket.id} has used all its review rounds`, [facts, ...reviews].join('\n\n'));
}

/** Returns the message to send with the move, or refuses where proof is required. Helm hears of it once a round. */
function passDoneGate(ledger: WritableLedger, ticket: Ticket, actor: string, problems: Problem[]): Effect[] {
  const stamp = paths.doneGateStamp(ticket.id, ticket.round);
  const held = isProofRequired(ledger, ticket) && errorsIn(problems).length > 0;
  const message = problems.length > 0 && !ledger.exists(stamp) ? [doneGateNotice(ticket, actor, problems, held)] : [];
  if (!held) return message;
  for (const effect of message) applyEffect(ledger, effect);
  createFile(ledger, stamp, `${timestamp()}\n`);
  throw new Refusal(
    'unproven',
    `${ticket.name} is approved, but stays in review.`,
    inFile(ticket.path, errorsIn(problems)),
  );
}

function decide(ledger: WritableLedger, ticket: Ticket, actor: string, branch: Problem[]): Reconciliation {
  const { id, round } = ticket;
  const sidecars = readSidecars(ledger, id, round);
  const faults = sidecars.flatMap((sidecar) => sidecar.problemsFor(ticket));
  if (errorsIn(faults).length > 0) {
    const way = `Reviews are never edited: "ct2 send-back ${id} --reason TEXT" opens a new round.`;
    throw new Refusal('gate', `${ticket.name} has an invalid review. ${way}`, errorsIn(faults));
  }

  const approved = sidecars.length === SIDES.length && sidecars.every(({ verdict }) => verdict === 'approved');
  const to = approved ? 'done' : afterRejection(ledger, ticket);
  const doubts = approved ? [...doneProblems(ledger, ticket), ...branch] : [];
  const effects = [...passDoneGate(ledger, ticket, actor, doubts), ...endOfReview(ticket)];
  if (to === 'escalated') effects.push(lastRoundNotice(ledger, ticket, actor, sidecars));
  if (to === 'done') effects.push({ do: 'remove', path: paths.stamp(id, 'base') });
  if (to === 'done' && readSubmission(ledger, id, round)?.branch)
    effects.push({ do: 'write', path: paths.stamp(id, 'unlanded'), text: `${timestamp()}\n` });
  else if (to === 'done') effects.push(...mendedRegressions(ledger, id));

  const lenses = sidecars.map(
    ({ side, verdict, path }) => [LENS_KEYS[side], { status: verdict!, sidecar: path }] as const,
  );
  const fields = { verdict: approved ? 'approved' : to, 'review-status': Object.fromEntries(lenses) };
  const moved = moveTicket(ledger, ticket, { to, fields, effects, log: `reconcile ticket=${id} -> ${to}` });
  // A ticket with no check, such as one for documentation, is expected to have no run on record.
  const news = doubts.filter(({ code, warning }) => !(warning && code === ROUND_EVIDENCE));
  const warnings = inFile(moved.path, [...faults, ...news]).map((problem) => ({ ...problem, warning: true }));
  return { outcome: 'moved', ticket: moved, warnings };
}

/** The only way into `done/`. It is safe to call at any time, from any number of processes. */
export async function reconcile(
  ledger: WritableLedger,
  id: string,
  askedRound: number | undefined,
  actor = 'ct2-reconcile',
): Promise<Reconciliation> {
  const catalog = new Catalog(ledger);
  const [elsewhere, ...more] = catalog.matching(id);
  if (!elsewhere) return idle(`There is no ticket ${id}.`);
  if (![elsewhere, ...more].some(({ state }) => state === 'in-review'))
    return idle(`${elsewhere.name} is in ${elsewhere.state}.`);

  const file = catalog.find(id, ['in-review']);
  const reconciledMeanwhile = idle(`Another process is settling ${file.name}, or has just done so.`);
  const seen = readTicket(ledger, file);
  if (!seen) return reconciledMeanwhile;
  const round = askedRound ?? seen.round;
  if (assertWhole(seen).round !== round)
    throw new Refusal('conflict', `${seen.name} is in round ${seen.round}, not ${round}.`);
  const missing = SIDES.filter((side) => !ledger.exists(paths.sidecar(seen.id, side, round)));
  if (missing.length > 0) return idle(`${seen.name} waits for a review from ${missing.join(' and ')}.`);
  const branch = await branchProblems(ledger, seen);

  return withLedgerLock(ledger, () => {
    const ticket = readTicket(ledger, file);
    const isTaken = holderOf(ledger.absolute(paths.lock(`${file.id}-r${round}-reconcile`)))?.live;
    if (!ticket || ticket.round !== round || isTaken) return reconciledMeanwhile;
    const [suspect] = suspectFiles(
      ledger,
      SIDES.map((side) => paths.sidecar(file.id, side, round)),
    );
    return suspect
      ? idle(
          `${suspect} was not published by ct2, and an agent's step has yet to be checked. "ct2 stop" ends that step.`,
        )
      : decide(ledger, assertWhole(ticket), actor, branch);
  });
}

/** The tickets in review whose two reviews are in. */
export const readyToReconcile = (ledger: Ledger): Ticket[] =>
  [...new Catalog(ledger).tickets(['in-review'])].filter(({ id, round }) =>
    SIDES.every((side) => ledger.exists(paths.sidecar(id, side, round))),
  );
