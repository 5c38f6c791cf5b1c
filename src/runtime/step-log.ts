/**
 * The durable log of a flow. Each line of `events.jsonl` sets some fields of one row of one table, and the file only
 * grows. A flow resumes by running again from the top, past the steps that are on record.
 */
import fs from 'node:fs';
import type { Ledger } from '../ledger/reader/ledger';
import { appendLine } from '../ledger/store/disk';
import { openForWriting } from '../ledger/store/lock';
import { formatJsonLine, parseObject } from '../ledger/text/json';
import { timestamp } from '../ledger/text/stamps';

/** The tables of a flow that keeps only what its steps gave. */
export type Steps = { step: { result: unknown } };

export type Keyed<Fields> = Fields & { key: string };

export class StepLog<Tables extends Steps = Steps> {
  readonly path: string;
  /** The numbers of the lines that could not be read. */
  readonly torn: number[] = [];
  private readonly tables = new Map<string, Map<string, object>>();
  private bytesRead = 0;
  private linesRead = 0;

  /** A row is set up by its first event. If that is torn, the row lacks its table's entry in `firstFields`, and is hidden. */
  constructor(
    readonly ledger: Ledger,
    readonly folder: string,
    private readonly firstFields: Partial<Record<keyof Tables, string>> = {},
  ) {
    this.path = `${folder}/events.jsonl`;
    this.readNewEvents();
  }

  /** Reads what has been added, by this process or by one that asks for a pause. */
  readNewEvents(): void {
    if (!this.ledger.exists(this.path)) return;
    const descriptor = fs.openSync(this.ledger.absolute(this.path), 'r');
    try {
      const added = Buffer.allocUnsafe(Math.max(0, fs.fstatSync(descriptor).size - this.bytesRead));
      const text = added.toString('utf8', 0, fs.readSync(descriptor, added, 0, added.length, this.bytesRead));
      const lines = text.split('\n');
      // An unfinished last line may be one that is being written, and is read again next time.
      const last = lines.pop()!;
      for (const line of lines) this.apply(line, ++this.linesRead);
      if (last !== '') this.apply(last, this.linesRead + 1);
      this.bytesRead += added.lastIndexOf(0x0a) + 1;
    } finally {
      fs.closeSync(descriptor);
    }
  }

  private apply(line: string, number: number): void {
    const { table, key, set } = parseObject(line) ?? {};
    if (typeof table !== 'string' || typeof key !== 'string' || typeof set !== 'object' || !set) {
      if (line.trim() !== '' && !this.torn.includes(number)) this.torn.push(number);
      return;
    }
    if ('retired' in set) return void this.tables.get(table)?.delete(key);
    const rows = this.tables.get(table) ?? this.tables.set(table, new Map()).get(table)!;
    const row = (rows.get(key) ?? rows.set(key, { key }).get(key)) as Record<string, unknown>;
    for (const field in set) row[field] = (set as typeof row)[field] ?? undefined;
  }

  /** A field that is given as undefined is cleared. */
  set<Name extends keyof Tables & string>(table: Name, key: string, fields: Partial<Tables[Name]>): void {
    const set = Object.fromEntries(Object.entries(fields).map(([field, value]) => [field, value ?? null]));
    appendLine(
      openForWriting(this.ledger, { anyProtocol: true }),
      this.path,
      formatJsonLine({ ts: timestamp(), table, key, set }),
    );
    this.readNewEvents();
  }

  /** Sets only the fields that the row lacks, so that it can be repeated. */
  add<Name extends keyof Tables & string>(table: Name, key: string, fields: Partial<Tables[Name]>): void {
    if (this.get(table, key)) return;
    const known = this.tables.get(table)?.get(key) ?? {};
    this.set(table, key, { ...fields, ...known });
  }

  retire(table: keyof Tables & string, key: string): void {
    this.set(table, key, { retired: true } as object);
  }

  get<Name extends keyof Tables & string>(table: Name, key: string): Keyed<Tables[Name]> | undefined {
    const row = this.tables.get(table)?.get(key);
    return row && (this.firstFields[table] ?? 'key') in row ? (row as Keyed<Tables[Name]>) : undefined;
  }

  /** The rows whose first event is lost, such as "packet export". */
  get damaged(): string[] {
    return (Object.keys(this.firstFields) as (keyof Tables & string)[]).flatMap((table) =>
      [...(this.tables.get(table)?.keys() ?? [])].flatMap((key) => (this.get(table, key) ? [] : `${table} ${key}`)),
    );
  }

  /** In the order in which they first appeared. */
  all<Name extends keyof Tables & string>(table: Name): Keyed<Tables[Name]>[] {
    const first = this.firstFields[table] ?? 'key';
    return [...(this.tables.get(table)?.values() ?? [])].filter((row) => first in row) as Keyed<Tables[Name]>[];
  }

  /** Runs a step unless the log has its result. */
  async once<Result>(key: string, step: () => Promise<Result>): Promise<Result> {
    const known = this.get('step', key);
    if (known) return known.result as Result;
    const result = await step();
    this.set('step', key, { result });
    return result;
  }

  get tornWarning(): string | undefined {
    const lines = this.torn.join(', ');
    return lines
      ? `Line ${lines} of ${this.path} is torn, and is passed over. Where it can be, what it recorded is worked out again.`
      : undefined;
  }
}
