/** The `codex/` records that the roles keep. They are written for other tools and for people; `goals/` is the truth. */
import { paths } from '../../ledger/model/paths';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { formatJson, parseObject } from '../../ledger/text/json';
import { timestamp } from '../../ledger/text/stamps';
import { scopeOf } from './goals';

const KEPT_EVENTS = 500;
const MAX_BYTES = 16 * 1024 * 1024;

export const roleLedgerPath = (role: string, goal?: string): string =>
  `${paths.roleLedgers}/${goal ? `${goal}-` : ''}ct2-${role}.json`;

export function writeRoleScope(ledger: WritableLedger, role: string, goal: string): void {
  const { mode, ticket_states, completion_conditions, tickets } = scopeOf(ledger, goal);
  const entries = tickets.map(({ id, state_at_capture, path_at_capture }) => ({
    id,
    state_at_capture,
    path_at_capture,
    terminal_required: 'done, escalated, or blocked with evidence',
  }));
  const scope = {
    scope_id: goal,
    goal_slug: goal,
    role: `ct2-${role}`,
    mode,
    created: timestamp(),
    ticket_states,
    completion_conditions,
  };
  replaceFile(ledger, `${paths.roleScopes}/${goal}.json`, formatJson({ ...scope, tickets: entries }));
}

/** Returns the file that it wrote. */
export function recordRoleEvent(
  ledger: WritableLedger,
  role: string,
  goal: string | undefined,
  event: object,
): Promise<string> {
  const path = roleLedgerPath(role, goal);
  return withLedgerLock(ledger, () => {
    const now = timestamp();
    const record = {
      goal_slug: goal ?? null,
      role: `ct2-${role}`,
      created: now,
      ...parseObject(ledger.readIfAble(path, MAX_BYTES)),
    };
    const earlier = 'events' in record && Array.isArray(record.events) ? (record.events as unknown[]) : [];
    replaceFile(
      ledger,
      path,
      formatJson({ ...record, events: [...earlier, { timestamp: now, ...event }].slice(-KEPT_EVENTS) }),
    );
    return path;
  });
}
