/** Each is null where there is no data, as the protocol's scorecard has it. */

export const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

/** Interpolates between neighbours. */
export function percentile(values: number[], share: number): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const position = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (position % 1);
}

export const median = (values: number[]): number | null => percentile(values, 0.5);
export const largest = (values: number[]): number | null => percentile(values, 1);

export const known = <T>(values: (T | undefined)[]): T[] => values.filter((value) => value !== undefined);

/** Undefined unless both are known. A clock that ran backwards gives 0. */
export const secondsBetween = (from: number | undefined, to: number | undefined): number | undefined =>
  from === undefined || to === undefined ? undefined : Math.max(0, to - from) / 1000;
