import * as z from 'zod/mini';
import { paths } from '../model/paths';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { removeFile, replaceFile } from '../store/disk';
import { formatJson } from '../text/json';
import { type ShapeOf, shapeReader } from '../text/shape';

/** The checks of a done ticket that failed when they were last run again. It is kept apart from the ticket's proof. */
const parseRegression = shapeReader(() =>
  z.object({
    timestamp: z.string(),
    failures: z.array(z.object({ ac: z.int(), command: z.string(), exit_code: z.int(), output: z.string() })),
    /** The id of the ticket that was drafted to fix it. */
    follow_up: z.optional(z.string()),
  }),
);
export type Regression = ShapeOf<typeof parseRegression>;

const MAX_BYTES = 16 * 1024 * 1024;

export const readRegression = (ledger: Ledger, id: string): Regression | undefined =>
  parseRegression(ledger.readIfAble(paths.regression(id), MAX_BYTES));

/** With no failures, the record goes. */
export function writeRegression(ledger: WritableLedger, id: string, regression: Regression): void {
  if (regression.failures.length > 0) replaceFile(ledger, paths.regression(id), formatJson(regression));
  else if (ledger.exists(paths.regression(id))) removeFile(ledger, paths.regression(id));
}

export const regressedCriteria = ({ failures }: Regression): string =>
  [...new Set(failures.map(({ ac }) => `AC${ac}`))].join(', ');
