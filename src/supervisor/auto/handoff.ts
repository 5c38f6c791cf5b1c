import { readCosts } from '../../ledger/records/telemetry';
import { describeUsage } from '../../workflow/cost';
import { formatDuration } from '../../workflow/time';
import { COMPLETE } from './lanes';
import type { RunLog } from './log';
import { STOP_RULES } from './tables';
import type { RunView } from './view';

export const usagesOf = ({ ledger, id }: RunLog) => readCosts(ledger).filter(({ goal }) => goal === id);

export function outcomeOf({ run }: RunLog, { status, rule, packets }: RunView): string {
  const done = packets.filter(({ state }) => state === 'done').length;
  const tally = packets.length > 0 ? ` ${done} of ${packets.length} packets are done.` : '';
  if (status === 'complete')
    return `Complete.${tally} ${run.delivered ?? (run.profile.document ? `${run.profile.document} is written and checked.` : 'Nothing worth changing was found.')}`;
  if (status === 'running' || status === 'pausing') return `It is ${status}.${tally}`;
  return `Not complete. ${rule ? STOP_RULES[rule] : `It is ${status}.`}${tally} ${run.delivered ?? 'Nothing is delivered.'}`;
}

/** The outcome first, then what is unfinished, then what it rests on. */
export function handoffOf(log: RunLog, view: RunView): string[] {
  const { status, packets, lanes, spentMs } = view;
  const usages = usagesOf(log);
  const short = lanes
    .filter(({ isComplete }) => !isComplete)
    .map(({ name, score }) => `${name} (${score ?? 'no receipt'})`);
  const receipts = log
    .all('receipt')
    .filter(({ lane }) => ['gates', 'review', 'pictures', 'generated', 'briefs'].includes(lane));
  const isResumable = !['complete', 'running', 'pausing', 'stopped'].includes(status);
  return [
    outcomeOf(log, view),
    log.run.blocker && `Blocker: ${log.run.blocker}`,
    ...packets.map(
      ({ ticket = '-', title, state, note }) => `${ticket} ${title}: ${[state, note].filter(Boolean).join('. ')}`,
    ),
    short.length > 0 && `Lanes under ${COMPLETE}: ${short.join(', ')}.`,
    ...log.all('decision').map(({ question, answer = 'not answered' }) => `Decision: ${question} → ${answer}`),
    ...receipts.map(({ claim, ok, detail }) => (ok ? claim : `Not so: ${claim} ${detail ?? ''}`)),
    ...log
      .all('finding')
      .map(({ priority, title, status, reason = '' }) => `${priority} ${title}: ${status}. ${reason}`.trim()),
    `It took ${formatDuration(spentMs)}${usages.length > 0 ? `, ${describeUsage(usages)}` : ''}. The plan is ${log.folder}/plan.md`,
    isResumable && `"ct2 auto resume ${log.id}" goes on from here.`,
  ].filter((line) => typeof line === 'string');
}
