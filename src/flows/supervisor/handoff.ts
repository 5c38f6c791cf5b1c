import { describeUsage } from '../../features/insights/cost';
import { readCosts } from '../../ledger/records/telemetry';
import { formatDuration } from '../../system/time';
import { COMPLETE } from './lanes';
import type { RunLog } from './log';
import { STOP_RULES } from './tables';
import type { RunView } from './view';

export const usagesOf = ({ ledger, id }: RunLog) => readCosts(ledger).filter(({ goal }) => goal === id);

export function outcomeOf({ run, tip }: RunLog, { status, rule, packets }: RunView): string {
  const { issue, document, strategy } = run.profile;
  const done = packets.filter(({ state }) => state === 'done').length;
  const tally = packets.length > 0 && !issue && `${done} of ${packets.length} tickets are done.`;
  const say = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' ');
  if (status === 'running' || status === 'pausing') return say(`It is ${status}.`, tally);
  if (status === 'complete') {
    const written = document && `${document} is written and checked, and is yours to commit.`;
    return say(
      'Complete.',
      tally,
      run.delivered,
      written,
      !document && packets.length === 0 && 'Nothing worth changing was found.',
    );
  }
  const isOnBase = strategy === 'direct-to-main' && (tip ?? packets.some(({ state }) => state !== 'waiting'));
  const where = isOnBase
    ? 'Under direct-to-main, whatever it committed is on the base branch all the same.'
    : 'Nothing is delivered.';
  return say('Not complete.', rule ? STOP_RULES[rule] : `It is ${status}.`, tally, run.delivered ?? where);
}

/** The outcome first, then what is unfinished, then what it rests on. */
export function handoffOf(log: RunLog, view: RunView): string[] {
  const { status, rule, packets, lanes, spentMs } = view;
  const { profile, remains = [] } = log.run;
  const usages = usagesOf(log);
  const short = lanes
    .filter(({ isComplete }) => !isComplete)
    .map(({ name, score }) => `${name} (${score ?? 'no evidence'})`);
  const receipts = log
    .all('receipt')
    .filter(({ lane }) => ['gates', 'review', 'pictures', 'generated', 'briefs'].includes(lane));
  const isResumable = !['complete', 'running', 'pausing', 'stopped'].includes(status);
  const limits = [profile.timeboxMs && ' --timed 30m', profile.maxUsd && ' --max-usd DOLLARS'];
  const more = rule === 'timebox' ? limits.filter(Boolean).join('') : '';
  const again = profile.issue && !more ? `autoplan ${profile.issue.number}` : `auto resume ${log.id}${more}`;
  return [
    outcomeOf(log, view),
    log.run.blocker && `Blocker: ${log.run.blocker}`,
    ...packets.map(
      ({ ticket = '-', title, state, note }) => `${ticket} ${title}: ${[state, note].filter(Boolean).join('. ')}`,
    ),
    ...(profile.issue ? log.all('selection') : []).map(({ chosen, reason }) => `${chosen}: ${reason}`),
    short.length > 0 && !profile.issue && `Areas that score under ${COMPLETE}: ${short.join(', ')}.`,
    ...log
      .all('decision')
      .map(({ question, answer = 'not answered' }) => `Decision: ${question.split('\n')[0]} → ${answer}`),
    ...receipts.map(({ claim, ok, detail }) => (ok ? claim : `Not so: ${claim} ${detail ?? ''}`)),
    ...log
      .all('finding')
      .map(({ priority, title, status, reason = '', draft }) =>
        `${priority} ${title}: ${status}. ${reason}${draft ? ` It is now the draft ${draft}.` : ''}`.trim(),
      ),
    ...remains.map((line) => `Left: ${line}`),
    `It took ${formatDuration(spentMs)}${usages.length > 0 ? `, ${describeUsage(usages)}` : ''}. The plan is ${log.folder}/plan.md`,
    isResumable && `"ct2 ${again}" goes on from here.`,
  ].filter((line) => typeof line === 'string');
}
