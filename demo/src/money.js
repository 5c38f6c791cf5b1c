/** Reads "12.5" as 1250 cents. */
export function parseAmount(text) {
  const match = /^(\d+)(?:\.(\d{1,2}))?$/.exec(text.trim());
  if (!match) throw new Error(`"${text}" is not an amount`);
  const [, whole, fraction = ''] = match;
  return Number(whole) * 100 + Number(fraction.padEnd(2, '0'));
}

/** Writes 1250 cents as "12.50". */
export function formatAmount(cents) {
  return (cents / 100).toFixed(2);
}
