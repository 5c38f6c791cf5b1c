/** How hard the tests of safety try. `npm run soak` raises these; without it every run is the same. */
const { SOAK_ROUNDS, SOAK_SEED } = process.env;

export const IS_SOAK = SOAK_ROUNDS !== undefined;
export const ROUNDS = Number(SOAK_ROUNDS ?? 10);
export const SEED = Number(SOAK_SEED ?? 1);
/** A soak takes as long as it takes. */
export const TIMEOUT_MS = IS_SOAK ? 0 : 600_000;

/** The options of a property that has `runs` cases in an ordinary run. */
export const cases = (runs) => ({ seed: SEED, numRuns: IS_SOAK ? runs * 10 : runs });

/** A soak says how much it did. */
export const tally = (line) => IS_SOAK && process.stdout.write(`${line}\n`);
