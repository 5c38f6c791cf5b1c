import { split } from './split.js';

/** What each person is owed: what they paid, less their shares. Below zero, they owe. */
export function balances(expenses) {
  const totals = new Map();
  const add = (person, cents) => totals.set(person, (totals.get(person) ?? 0) + cents);
  for (const { paidBy, cents, sharedBy } of expenses) {
    add(paidBy, cents);
    for (const [person, share] of split(cents, sharedBy)) add(person, -share);
  }
  return totals;
}
