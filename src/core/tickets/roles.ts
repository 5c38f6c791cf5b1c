import { Refusal } from '../../ledger/model/problem';
import { isOneOf, type Role, ROLES } from '../../ledger/model/vocabulary';

/** The role that this process was started as. A person has none. */
export function roleInCharge(): Role | undefined {
  const name = process.env.CT2_ROLE?.trim().replace(/^ct2-/, '');
  return isOneOf(ROLES, name) ? name : undefined;
}

/** `action` completes "may not …". */
export function assertRole(allowed: readonly Role[], action: string): void {
  const role = roleInCharge();
  if (role && !allowed.includes(role))
    throw new Refusal('gate', `${role} may not ${action}. That is for ${[...allowed, 'a person'].join(' or ')}.`);
}
