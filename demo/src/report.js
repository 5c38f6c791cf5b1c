import { formatAmount } from './money.js';

/** One line a person, from whoever is owed most to whoever owes most. */
export function report(balances) {
  const ranked = [...balances].sort(([, a], [, b]) => b - a);
  return ranked.map(([person, cents]) => `${person} ${standing(cents)}`).join('\n');
}

function standing(cents) {
  if (cents === 0) return 'is even';
  return `${cents > 0 ? 'is owed' : 'owes'} ${formatAmount(Math.abs(cents))}`;
}
