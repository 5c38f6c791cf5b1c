/** A run as the plan, the status and the panel all show it. Its texts are untrusted. */
import { idOf } from '../../ledger/model/paths';
import { formatDuration } from '../../system/time';
import { confidenceOf, type Lane, lanesOf } from './lanes';
import type { RunLog } from './log';
import { reserveOf } from './profile';
import type { Packet, StopRule, Tables } from './tables';

export interface RunView {
  id: string;
  title: string;
  /** `interrupted` is a run whose process was killed. */
  status: Tables['run']['status'] | 'interrupted';
  rule?: StopRule;
  capsule: [name: string, value: string][];
  packets: (Pick<Packet, 'kind' | 'mode' | 'note'> & {
    /** One that was being built when the run ended is `unfinished`. */
    state: Packet['state'] | 'unfinished';
    key: string;
    title: string;
    ticket?: string;
    dependsOn: string[];
  })[];
  matrix: { text: string; packet?: string; harness: string; command?: string; result: string; evidence?: string }[];
  lanes: Lane[];
  spentMs: number;
  timeboxMs?: number;
}

export const titleOf = ({ run: { profile } }: RunLog): string =>
  `${profile.issue ? 'Autoplan' : `Auto ${profile.mode}`} ${profile.target.slice(0, 80)}`.trim();

function capsuleOf(log: RunLog): RunView['capsule'] {
  const { profile, owner, nextProof, blocker, changedFiles = [], spentMs, status } = log.run;
  const { timeboxMs } = profile;
  const building = log.all('packet').find(({ state }) => state === 'building');
  const proven = log.all('receipt').findLast((receipt) => receipt.ok && confidenceOf(log, receipt) === 'high');
  const isOver = status === 'complete';
  const capsule = {
    mode: profile.mode,
    target: profile.target || 'the uncommitted changes',
    'active source':
      log.all('source').findLast(({ note, isActive }) => isActive ?? note.startsWith('Active'))?.key ?? profile.source,
    'active packet': building?.proposal.title,
    'current owner': isOver ? undefined : owner,
    'last proven fact': proven?.claim,
    'latest changed files': changedFiles.join(', '),
    'next proof': isOver ? undefined : nextProof,
    'open blocker': blocker,
    'decision debt': String(log.all('decision').filter(({ answer }) => answer === undefined).length),
    'time left / reserve': timeboxMs
      ? `${formatDuration(Math.max(0, timeboxMs - spentMs))} / ${formatDuration(reserveOf(profile))}`
      : 'no limit',
  };
  return Object.entries(capsule).map(([name, value]) => [name, value || 'none']);
}

function matrixOf(log: RunLog): RunView['matrix'] {
  const { tip } = log;
  return log.all('scenario').map(({ text, packet, harness, command, notApplicable, receipt: key }) => {
    const [receipt, owner] = [log.get('receipt', key), log.get('packet', packet ?? '')];
    const row = { text, packet, harness, command };
    if (notApplicable) return { ...row, result: `N/A: ${notApplicable}` };
    if (owner?.state === 'left out' && owner.mode === 'detached') return { ...row, result: `N/A: ${owner.note}` };
    if (owner?.note && owner.state !== 'done') return { ...row, result: `blocked: ${owner.note}` };
    if (!receipt || receipt.commit !== tip) return { ...row, result: 'pending' };
    return {
      ...row,
      result: receipt.ok ? 'pass' : `blocked: ${receipt.detail ?? 'it failed'}`,
      evidence: receipt.evidence,
    };
  });
}

export function runViewOf(log: RunLog): RunView {
  const { status, rule, spentMs, profile } = log.run;
  const isLive = ['running', 'pausing'].includes(status) && log.isHeld;
  return {
    id: log.id,
    title: titleOf(log),
    status: ['running', 'pausing'].includes(status) && !log.isHeld ? 'interrupted' : status,
    rule,
    capsule: capsuleOf(log),
    packets: log.all('packet').map(({ key, proposal, ticket, kind, mode, state, note }) => {
      return {
        key,
        title: proposal.title,
        ticket: ticket && idOf(ticket),
        dependsOn: proposal.depends_on ?? [],
        kind,
        mode,
        state: state === 'building' && !isLive ? 'unfinished' : state,
        note,
      };
    }),
    matrix: matrixOf(log),
    lanes: lanesOf(log),
    spentMs,
    timeboxMs: profile.timeboxMs,
  };
}
