import { parseAmount } from './money.js';

/** Reads lines such as `Taxi,Ana,18.00,Ana Ben`: what, who paid, how much, and who shares it. */
export function readExpenses(text) {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  return lines.map((line) => {
    const [what, paidBy, amount, sharedBy] = line.split(',');
    return { what, paidBy, cents: parseAmount(amount), sharedBy: sharedBy.split(' ') };
  });
}
