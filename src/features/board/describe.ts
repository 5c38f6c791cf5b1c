import { type KnownLandings, landingOf } from '../../core/git/branches/landings';
import { doneProblems } from '../../core/lifecycle/assurance';
import { pickupProblems } from '../../core/lifecycle/pickup';
import { sealProblems } from '../../core/lifecycle/seal';
import { submitProblems } from '../../core/lifecycle/submit';
import { lensStatuses, visibleSidecars } from '../../core/reviews/visibility';
import { dependenciesOf } from '../../core/tickets/dependencies';
import { ticketProblems } from '../../core/tickets/problems';
import { isProofRequired, proofOf } from '../../core/verify/criteria-proof';
import type { Work } from '../../core/verify/work';
import { errorsIn, type Problem, withoutRepeats } from '../../ledger/model/problem';
import { SIDES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { isLive, listActivities } from '../../ledger/records/activity';
import { readClock } from '../../ledger/records/clock';
import { ownerOf } from '../../ledger/records/running';
import type { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { AgentAtWork, Card, Clock, Mark } from './card';
import { checkoutMarks } from './checkout-marks';
import { githubMarks } from './github-marks';
import { marksOf, movedOnMark } from './marks';

const FILE_FAULTS: Record<string, string> = {
  duplicate_id: 'Duplicate id',
  status_matches_directory: 'Wrong status',
  id_matches_filename: 'Wrong id',
};

function reviewProblems(ledger: Ledger, ticket: Ticket): Problem[] {
  const sidecars = visibleSidecars(ledger, ticket);
  const invalid = errorsIn(sidecars.flatMap((sidecar) => sidecar.problemsFor(ticket)));
  if (invalid.length > 0) return invalid;
  const approved = sidecars.length === SIDES.length && sidecars.every(({ verdict }) => verdict === 'approved');
  return approved && isProofRequired(ledger, ticket) ? doneProblems(ledger, ticket) : [];
}

/** What only git can tell. A card makes do without. */
export interface Surroundings {
  work?: Work;
  landings?: KnownLandings;
  /** The ids of the tickets in review whose branch has changed since. */
  movedOn?: ReadonlySet<string>;
}

/** What stops a ticket's next move. The occupied slot is a fact about the board, and is not among them. */
export function blockersOf(catalog: Catalog, ticket: Ticket, { work, landings }: Surroundings = {}): Problem[] {
  const { ledger } = catalog;
  const problems = (): Problem[] => {
    if (ticket.fault) return [ticket.fault];
    if (ticket.state === 'draft') return sealProblems(catalog, ticket);
    if (ticket.state === 'backlog' || ticket.state === 'rejected') return pickupProblems(catalog, ticket, landings);
    if (ticket.state === 'in-progress') return submitProblems(ledger, ticket, work);
    return ticket.state === 'in-review' ? reviewProblems(ledger, ticket) : [];
  };
  return withoutRepeats(errorsIn(problems()));
}

function clockOf(ledger: Ledger, { id, state }: Ticket): Clock | undefined {
  if (state !== 'in-progress' && state !== 'in-review') return undefined;
  const since = readClock(ledger, id, state === 'in-progress' ? 'started' : 'in-review');
  const limitMinutes = state === 'in-progress' ? ledger.config.maxTicketMinutes : ledger.config.maxReviewMinutes;
  return since === undefined ? undefined : { since, limitMinutes };
}

const agentsOn = (ledger: Ledger, id: string): AgentAtWork[] =>
  listActivities(ledger, id)
    .filter(isLive)
    .map(({ role, step, since, cost, latest, isWaiting }) => ({ role, step, since, cost, latest, isWaiting }));

/** A ticket as every board shows it. A shallow card is made from the ticket's own file and no other. */
export function describeCard(
  catalog: Catalog,
  ticket: Ticket,
  { work, landings, movedOn, shallow }: Surroundings & { shallow?: boolean } = {},
): Card {
  const { ledger } = catalog;
  const { path, name, id, state, title, priority, sealed, round } = ticket;
  const stops = shallow && !ticket.fault ? [] : blockersOf(catalog, ticket, { work, landings });
  const blockers = stops.map(({ code, message, line, path }) => ({
    code,
    message,
    line,
    path,
  }));
  const marks = ticketProblems(catalog, ticket).flatMap(({ code, message }): Mark[] =>
    FILE_FAULTS[code] ? [{ code: 'file-fault', tone: 'error', label: FILE_FAULTS[code], detail: message }] : [],
  );
  const updated = ticket.front.text('updated') ?? '';
  const card: Card = {
    path,
    name,
    id,
    state,
    title,
    priority,
    sealed,
    updated,
    round,
    criteria: ticket.progress,
    blockers,
    marks,
  };
  if (blockers.length > 0 && (state === 'backlog' || state === 'rejected')) card.passedOver = true;
  if (ticket.order) card.order = ticket.order;
  if (ticket.labels.length > 0) card.labels = ticket.labels;
  if (round > 0) card.maxRounds = Math.max(ledger.config.maxReviewRounds, round + 1);
  if (card.passedOver)
    card.after = dependenciesOf(catalog, ticket).flatMap(({ files }) =>
      files.filter((file) => file.state !== 'done').map((file) => file.id),
    );
  if (ticket.fault) return { ...card, broken: true };
  const agents = shallow ? [] : agentsOn(ledger, id);
  if (agents.length > 0) card.agents = agents;
  if (state === 'in-progress' && ownerOf(ledger, id) === 'parallel') card.isParallel = true;
  if (state === 'draft') return card;
  card.branch = ticket.branch;
  if (shallow) return { ...card, shallow };

  if (state === 'done') card.landing = landingOf(ledger, id, landings);
  const proof = proofOf(ledger, ticket, work?.fingerprint);
  const lenses = state === 'backlog' || state === 'in-progress' ? undefined : lensStatuses(ledger, ticket);
  // A round that was ended from outside waits for nobody.
  const wasCutShort = state !== 'in-review' && state !== 'done' && SIDES.every((side) => lenses?.[side] === 'pending');
  return {
    ...card,
    marks: [
      ...marks,
      ...(state === 'in-review' && movedOn?.has(id) ? [movedOnMark(id)] : []),
      ...marksOf(catalog, ticket, proof),
      ...checkoutMarks(catalog, ticket, card.landing),
      ...githubMarks(ledger, ticket),
    ],
    proof: state === 'backlog' ? undefined : proof.map((criterion) => criterion.state),
    failing: proof.find((criterion) => criterion.state === 'failing')?.label,
    lenses: wasCutShort ? undefined : lenses,
    clock: clockOf(ledger, ticket),
  };
}
