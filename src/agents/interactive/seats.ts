/** Whom an agent that a person drives sits in for. Its tools, its brief and the guard all go by this. */
import { roleInCharge } from '../../core/tickets/roles';
import { Refusal } from '../../ledger/model/problem';
import { type Role, ROLES } from '../../ledger/model/vocabulary';

export const CRAFTS = ['helm', 'forge', 'lens'] as const;
export type Craft = (typeof CRAFTS)[number];
/** An agent with no role is a person's own assistant. */
export type Seat = Craft | 'assistant';

export const craftOf = (role: Role): Craft => CRAFTS.find((craft) => role.startsWith(craft))!;
export const seatOf = (role: Role | undefined): Seat => (role ? craftOf(role) : 'assistant');

/** Like `roleInCharge`, but a mistyped role is refused: read as none, it would lift every limit. */
export function declaredRole(): Role | undefined {
  const [role, name] = [roleInCharge(), process.env.CT2_ROLE?.trim()];
  if (role || !name) return role;
  throw new Refusal('usage', `CT2_ROLE is "${name}", which is no role. Unset it, or use one of ${ROLES.join(', ')}.`);
}

/** Makes a role this process's own, and its children's. One role never becomes another. */
export function takeRole(asked: Role | undefined): void {
  const held = declaredRole();
  if (asked && held && asked !== held)
    throw new Refusal('gate', `CT2_ROLE is ${held}, which may not act as ${asked}. Start that from your own terminal.`);
  if (asked) process.env.CT2_ROLE = asked;
}
