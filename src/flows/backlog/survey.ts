/** Reads where the tickets stand, for the scheduler. */

import { landingOf } from '../../core/git/branches/landings';
import { stackParentOf } from '../../core/git/branches/stack';
import { mendedBy } from '../../core/git/checkouts/merge';
import { queueOf, whyPassedOver } from '../../core/lifecycle/pickup';
import { unansweredBlocks } from '../../core/tickets/blocked-messages';
import { fixerOf } from '../../core/tickets/follow-ups';
import { idOf, paths } from '../../ledger/model/paths';
import { type Side, SIDES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { isLive, listActivities } from '../../ledger/records/activity';
import { autoplanHold } from '../../ledger/records/autoplan';
import { landFailureRecord, stampedWith } from '../../ledger/records/checkout-records';
import { readMessages } from '../../ledger/records/message';
import { ownerOf } from '../../ledger/records/running';
import { suspectFiles } from '../../ledger/records/step-snapshot';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import { type Action, overlaps, type Rules, type Standing } from '../../runtime/scheduler';
import { lacksReview } from '../review/review';

export interface Outlook {
  isWanted: (id: string) => boolean;
  /** Why a ticket is held after a failure, or by a person's word. */
  holdOn: (ticket: Ticket) => string | undefined;
  /** A person has asked for this very ticket, so it is taken even from their own hands. */
  isHandedOver: (ticket: Ticket) => boolean;
  /** Try the wanted tickets whatever they seem to wait for, and let the attempt say what is wrong. */
  insists?: boolean;
  sides: readonly Side[];
  rules: Rules;
  running: Action[];
}

const standingOf = ({ id, state, touchedFiles, dependencies }: Ticket, isWanted: boolean): Standing => ({
  id,
  state,
  isWanted,
  files: touchedFiles,
  dependencies: dependencies.map(({ value }) => idOf(value)),
});

/** Done tickets that have not landed, in the order in which they were done. */
function unlanded(catalog: Catalog, { isWanted, holdOn, isHandedOver }: Outlook): Standing[] {
  const { ledger } = catalog;
  const doneAt = (id: string) => ledger.modifiedAt(paths.stamp(id, 'unlanded')) ?? 0;
  const ids = stampedWith(ledger, 'unlanded').filter(isWanted);
  const files = ids.sort((a, b) => doneAt(a) - doneAt(b)).flatMap((id) => catalog.withId(id));
  return files.flatMap((file) => {
    const ticket = file.state === 'done' && readTicket(ledger, file);
    if (!ticket) return [];
    const parent = stackParentOf(ledger, ticket.id)?.id;
    const standsOn =
      parent && parent !== mendedBy(ticket) && landingOf(ledger, parent) !== 'landed' ? parent : undefined;
    const followUp = landFailureRecord.read(ledger, ticket.id)?.follow_up;
    const fixer = followUp ? fixerOf(catalog, ticket.id) : undefined;
    if (followUp && ledger.exists(paths.dropRecord(followUp)) && !isHandedOver(ticket))
      return {
        ...standingOf(ticket, true),
        obstacle: `Its follow-up was dropped. "ct2 run ${ticket.id} --land" makes another.`,
      };
    const isLeftToFixer = fixer && isWanted(fixer.id);
    // It may be an agent's forgery, and that is known once its step ends.
    const isTaken = suspectFiles(ledger, [ticket.path, paths.submission(ticket.id, ticket.round)]).length > 0;
    const obstacle = holdOn(ticket) ?? (isLeftToFixer ? `It lands with ${fixer.id}.` : undefined);
    return { ...standingOf(ticket, true), standsOn, isTaken, obstacle };
  });
}

export async function surveyTickets(ledger: Ledger, outlook: Outlook): Promise<Standing[]> {
  const { isWanted, holdOn, isHandedOver, insists, sides, rules, running } = outlook;
  const catalog = new Catalog(ledger);
  const leases = listActivities(ledger).filter((each) => isLive(each) && each.supervisor.pid !== process.pid);
  const isTakenAs = (id: string, role: string) =>
    !insists && leases.some((each) => each.ticket === id && each.role === role);
  // What was wrong with a checkout may have been fixed since, and finding out costs no agent call.
  const questions = unansweredBlocks(ledger).filter(
    ({ cause, from }) => cause !== 'environment' && !from.startsWith('ct2-lens'),
  );
  const asked = new Map(questions.map(({ ticket = '', subject }) => [idOf(ticket), subject]));

  const inReview = [...catalog.tickets(['in-review'])].map((ticket): Standing => {
    const lacking = sides.filter((side) => lacksReview(ledger, ticket, side));
    const isSettled = SIDES.every((side) => ledger.exists(paths.sidecar(ticket.id, side, ticket.round)));
    const needsReview = sides.length > 0 && (lacking.length > 0 || isSettled);
    const isTaken = sides.some((side) => isTakenAs(ticket.id, `lens-${side}`));
    const isPersons = sides.length === SIDES.length && !needsReview && !isTaken;
    const obstacle =
      holdOn(ticket) ?? (isPersons ? (ticket.fault?.message ?? 'A person has begun to review it.') : undefined);
    return { ...standingOf(ticket, isWanted(ticket.id)), needsReview, isTaken, obstacle };
  });
  const inProgress = [...catalog.tickets(['in-progress'])].map((ticket): Standing => {
    const { id } = ticket;
    const isPersons = ownerOf(ledger, id) === 'person' && !isHandedOver(ticket);
    const why = isPersons ? `You have it in progress. "ct2 run ${id}" hands it to an agent.` : autoplanHold(ledger, id);
    const obstacle = holdOn(ticket) ?? (insists ? undefined : why);
    return { ...standingOf(ticket, rules.builds && isWanted(id)), obstacle, isTaken: isTakenAs(id, 'forge') };
  });
  const standings = [...(rules.lands ? unlanded(catalog, outlook) : []), ...inReview, ...inProgress];
  if (!rules.builds) return standings;

  const urgent = readMessages(ledger, ['ct2-forge'], ['unread', 'claimed']).flatMap(({ type, ticket }) =>
    type === 'priority-override' && ticket ? catalog.withId(idOf(ticket)) : [],
  );
  const waiting = (file: TicketFile) =>
    (['backlog', 'rejected'].includes(file.state) && readTicket(ledger, file)) || [];
  // One that is about to be picked up still holds its files.
  const first = [...running.flatMap(({ id }) => catalog.withId(id)), ...urgent].flatMap(waiting);
  // Then the run may be about to end, and has to say of each ticket why.
  const isSlotTaken =
    rules.width === 1 && running.length === 0 && inProgress.some((each) => each.obstacle ?? !each.isWanted);
  const seen = new Set(standings.map(({ id }) => id));
  let clear = 0;
  for (const queue of [first, queueOf(catalog, ['rejected', 'backlog'])])
    for (const ticket of queue) {
      const { id } = ticket;
      if (!isWanted(id) || seen.has(id)) continue;
      seen.add(id);
      const why = async () =>
        (asked.has(id) ? `It waits for an answer: ${asked.get(id)}` : autoplanHold(ledger, id)) ??
        (await whyPassedOver(catalog, ticket))[0]?.message;
      const obstacle = holdOn(ticket) ?? (insists ? undefined : await why());
      const standing = { ...standingOf(ticket, true), obstacle, isTaken: isTakenAs(id, 'forge') };
      const mayWaitFor = (other: Standing) => overlaps(standing, other) || standing.dependencies.includes(other.id);
      const isClear = !obstacle && !standing.isTaken && (rules.width === 1 || !standings.some(mayWaitFor));
      standings.push(standing);
      // A long backlog is read only as far as could be started now.
      if (isClear && queue !== first && ++clear >= rules.width && !isSlotTaken) return standings;
    }
  return standings;
}
