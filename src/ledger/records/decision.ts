import { paths } from '../model/paths';
import { Refusal } from '../model/problem';
import type { Ledger } from '../reader/ledger';
import type { Effect } from '../store/journal';
import { formatJson, parseObject } from '../text/json';
import { generatedId, timestamp } from '../text/stamps';

/** A record that lies in two of these is in the later one. */
export const DECISION_STATUSES = ['pending', 'answered', 'expired'] as const;
export type DecisionStatus = (typeof DECISION_STATUSES)[number];

export const CANVAS_KIND = 'plan-canvas';
const MAX_BYTES = 16 * 1024 * 1024;

/** A question for a person, or a canvas. Its folder is its status. */
export class Decision {
  readonly path: string;

  /** `fields` is the record as it was read, unknown keys and all. It is empty if the file is not a JSON object. */
  constructor(
    readonly id: string,
    readonly status: DecisionStatus,
    readonly fields: Record<string, unknown>,
  ) {
    this.path = paths.decision(status, id);
  }

  get isCanvas(): boolean {
    return this.fields.kind === CANVAS_KIND;
  }

  get isBroken(): boolean {
    return Object.keys(this.fields).length === 0;
  }

  text(key: string): string | undefined {
    const value = this.fields[key];
    return typeof value === 'string' && value !== '' ? value : undefined;
  }
}

/** Safe as a file name on every system, and never a path. */
export const isPlainName = (name: string): boolean =>
  /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*$/u.test(name) && !/[. ]$/.test(name) && Buffer.byteLength(name) <= 200;

const readIn = (ledger: Ledger, status: DecisionStatus, id: string): Decision =>
  new Decision(id, status, parseObject(ledger.readIfAble(paths.decision(status, id), MAX_BYTES)) ?? {});

const statusOf = (ledger: Ledger, id: string): DecisionStatus | undefined =>
  DECISION_STATUSES.findLast((status) => ledger.exists(paths.decision(status, id)));

export function findDecision(ledger: Ledger, id: string): Decision | undefined {
  const status = isPlainName(id) ? statusOf(ledger, id) : undefined;
  return status && readIn(ledger, status, id);
}

export function openDecision(ledger: Ledger, id: string): Decision {
  const decision = findDecision(ledger, id.replace(/\.json$/, ''));
  if (!decision)
    throw new Refusal('not-found', `There is no decision "${id}". "ct2 decision list" shows those that wait.`);
  if (decision.isBroken)
    throw new Refusal('unreadable', `${decision.path} is not a JSON object. Fix it, or ask again.`);
  return decision;
}

export function assertPending(decision: Decision): Decision {
  if (decision.status === 'pending') return decision;
  const when = decision.status === 'answered' ? ` at ${decision.text('answered_at')}` : '';
  throw new Refusal('wrong-state', `This decision was already ${decision.status}${when}, so nothing was recorded.`);
}

/** Oldest first, since an id starts with its time. */
export function listDecisions(ledger: Ledger, statuses: readonly DecisionStatus[]): Decision[] {
  const idsIn = (status: DecisionStatus) =>
    ledger.list(`${paths.decisions}/${status}`).flatMap((name) => /^([^.].*)\.json$/.exec(name)?.[1] ?? []);
  return statuses
    .flatMap((status) =>
      idsIn(status)
        .filter((id) => statusOf(ledger, id) === status)
        .map((id) => readIn(ledger, status, id)),
    )
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function newDecision(fields: Record<string, unknown>): Decision {
  const id = generatedId('decision');
  return new Decision(id, 'pending', {
    ...fields,
    id,
    schema_version: '1',
    status: 'pending',
    created_at: timestamp(),
  });
}

export const saveEffect = ({ path, fields }: Decision): Effect => ({ do: 'write', path, text: formatJson(fields) });

/** The record in its next status, and what puts it there. An answer also leaves a copy in `audit/`. */
export function advance(
  decision: Decision,
  status: 'answered' | 'expired',
  more: Record<string, unknown> = {},
): { decision: Decision; effects: Effect[] } {
  const answeredAt = status === 'answered' ? { answered_at: timestamp() } : {};
  const next = new Decision(decision.id, status, { ...decision.fields, ...more, ...answeredAt, status });
  const audit = status === 'answered' ? [{ ...saveEffect(next), path: paths.decision('audit', next.id) }] : [];
  return { decision: next, effects: [saveEffect(next), ...audit, { do: 'remove', path: decision.path }] };
}
