/** The payments that bring every balance to zero. */
export function settle(balances) {
  const left = new Map(balances);
  const payments = [];
  for (const from of left.keys()) {
    for (const to of left.keys()) {
      const amount = Math.min(-left.get(from), left.get(to));
      if (amount > 0) {
        payments.push({ from, to, cents: amount });
        left.set(from, left.get(from) + amount);
        left.set(to, left.get(to) - amount);
      }
    }
  }
  return payments;
}
