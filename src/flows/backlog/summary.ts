import { unansweredBlocks } from '../../core/tickets/blocked-messages';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { type AuditedTicket, describeOutcome, describeOutcomeCheck, type GoalAudit } from '../../features/goals/audit';
import { describeUsage } from '../../features/insights/cost';
import { idOf } from '../../ledger/model/paths';
import { listSome } from '../../ledger/text/lines';
import type { Halt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import { describeDenials } from '../../runtime/run-context';

const MOST_NAMED = 12;
const MOST_NEEDS = 20;

/** Such as "001, 002 (proven); 003 (checked)". */
function byLevel(tickets: AuditedTicket[]): string {
  const levelOf = ({ assurance }: AuditedTicket) => assurance?.level;
  return [...new Set(tickets.map(levelOf))]
    .map((level) => {
      const ids = tickets.filter((each) => levelOf(each) === level).map(({ ticket }) => idOf(ticket));
      return `${listSome(ids, MOST_NAMED)} (${level})`;
    })
    .join('; ');
}

function needOf({ ticket, state, blocked, landing }: AuditedTicket, land: boolean): string[] {
  const id = idOf(ticket);
  if (state === 'escalated') return [`${id} is escalated. "ct2 resume ${id}" gives it another round.`];
  const isOver = state === 'dropped' || (state === 'done' && (!land || landing === 'landed'));
  return blocked && !isOver ? [`${id}: ${blocked}`] : [];
}

/** How a run ended: what landed and at which level, what it cost, and what needs a person. */
export function summaryOf(
  context: RunContext,
  audit: GoalAudit,
  { halt, land = false }: { halt?: Halt; land?: boolean },
): string[] {
  const [{ ledger, usages }, { tickets, complete, slug }] = [context, audit];
  const done = tickets.filter(({ state }) => state === 'done');
  const [landed, unlanded] = [true, false].map((is) => done.filter(({ landing }) => (landing === 'landed') === is)) as [
    AuditedTicket[],
    AuditedTicket[],
  ];
  const doubts = done.flatMap(({ ticket, assurance }) =>
    (assurance?.doubts ?? [])
      .filter(({ accepted }) => !accepted)
      .map((doubt) => `Doubt about ${idOf(ticket)}: ${describeDoubt(doubt)}`),
  );
  const needs = [
    ...tickets.flatMap((ticket) => (halt && ticket.blocked === halt.message ? [] : needOf(ticket, land))),
    ...unansweredBlocks(ledger).flatMap(({ ticket, from, subject }) =>
      !ticket && from === 'ct2-run' ? `${subject}.` : [],
    ),
  ];
  return [
    describeOutcome(audit),
    halt && `The run stopped early. ${halt.message}`,
    landed.length > 0 && `Landed: ${byLevel(landed)}.`,
    unlanded.length > 0 &&
      `Done, and not landed: ${byLevel(unlanded)}.${land ? '' : ` "ct2 land ${idOf(unlanded[0]!.ticket)}" lands ${unlanded.length > 1 ? 'the first' : 'it'}.`}`,
    ...doubts,
    ...describeOutcomeCheck(audit),
    ...describeDenials(context),
    `Spent: ${usages.length > 0 ? describeUsage(usages) : 'nothing'}.`,
    needs.length > 0 && 'Needs you:',
    ...needs.slice(0, MOST_NEEDS).map((need) => `  ${need}`),
    needs.length > MOST_NEEDS && `  ${needs.length - MOST_NEEDS} more tickets wait. "ct2 status" lists them.`,
    !complete && `"ct2 run --goal ${slug}${land ? ' --land' : ''}" goes on from here.`,
  ].filter((line) => typeof line === 'string');
}
