import * as z from 'zod/mini';
import { paths } from '../model/paths';
import { type Ledger, MAX_LOG_BYTES, type WritableLedger } from '../reader/ledger';
import { appendLine, replaceFile } from '../store/disk';
import { formatJson, formatJsonLine, parseObject } from '../text/json';
import { compactTimestamp, generatedId, timestamp } from '../text/stamps';

/** What an agent said that it used. Whatever it did not say is unknown, which is not zero. */
export interface Usage {
  usd?: number;
  input_tokens?: number;
  output_tokens?: number;
}

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const amount = lenient(z.number().check(z.nonnegative()));
export const Usage = z.object({ usd: amount, input_tokens: amount, output_tokens: amount });

const CostRow = z.extend(Usage, {
  role: lenient(z.string()),
  ticket: lenient(z.string()),
  goal: lenient(z.string()),
  step: lenient(z.string()),
  command: lenient(z.string()),
  exit_code: lenient(z.number()),
  duration_ms: amount,
});
export type CostRow = z.infer<typeof CostRow>;

export function recordCost(ledger: WritableLedger, row: CostRow, started: number): void {
  const { ticket = null, goal = null, usd = null, input_tokens = null, output_tokens = null } = row;
  const stamps = { id: generatedId('cost', started), timestamp: timestamp(started) };
  appendLine(
    ledger,
    paths.costs,
    formatJsonLine({ ...row, ...stamps, ticket, goal, usd, input_tokens, output_tokens }),
  );
}

export const readCosts = (ledger: Ledger): CostRow[] =>
  (ledger.read(paths.costs, MAX_LOG_BYTES) ?? '')
    .split('\n')
    .flatMap((line) => CostRow.safeParse(parseObject(line)).data ?? []);

/** Only other CT2 tools write these. */
export const countBlockedEvents = (ledger: Ledger): number =>
  (ledger.read(paths.events, MAX_LOG_BYTES) ?? '')
    .split('\n')
    .filter((line) => ['blocked', 'unblocked', 'advisory_notification'].includes(parseObject(line)?.type as string))
    .length;

const count = z.optional(z.number());
const Fanout = z
  .object({ fanout_width: count, agent_count: count, wall_ms: count, agent_ms_total: count })
  .check(z.refine((record) => (record.fanout_width ?? record.agent_count) !== undefined));
export type Fanout = z.infer<typeof Fanout>;

/** Notes that several agents ran at once. */
export function recordFanout(
  ledger: WritableLedger,
  ticket: string,
  fanout: Fanout & { source_directive?: string },
): void {
  const record = { schema_version: '1', ticket, recorded_at: timestamp(), source_directive: null, ...fanout };
  let time = Date.now();
  const pathAt = () => `${paths.fanouts}/fanout-${ticket}-${compactTimestamp(time)}.json`;
  while (ledger.exists(pathAt())) time += 1000;
  replaceFile(ledger, pathAt(), formatJson(record));
}

export const readFanouts = (ledger: Ledger): Fanout[] =>
  ledger
    .list(paths.fanouts)
    .filter((name) => /^fanout-.*\.json$/.test(name))
    .flatMap((name) => Fanout.safeParse(parseObject(ledger.readIfAble(`${paths.fanouts}/${name}`))).data ?? []);
