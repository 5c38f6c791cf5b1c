/** The expense in the home currency. `rates` gives the price of one unit of each other currency. */
export function convert({ currency, ...expense }, rates) {
  if (!currency) return expense;
  if (!Object.hasOwn(rates, currency)) throw new Error(`There is no rate for ${currency}`);
  return { ...expense, cents: Math.round(expense.cents * rates[currency]) };
}
