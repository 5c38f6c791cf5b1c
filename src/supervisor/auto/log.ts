import fs from 'node:fs';
import type { Ledger } from '../../ledger/ledger';
import { paths } from '../../ledger/paths';
import { Refusal } from '../../ledger/problem';
import { appendLine } from '../../ledger/store/disk';
import { formatJsonLine, parseObject } from '../../ledger/text/json';
import { timestamp } from '../../ledger/text/stamps';
import { isSameProcess } from '../../system/processes';
import type { Row, Table, Tables } from './tables';

/** Newest first, since an id starts with its time. */
export const listRuns = (ledger: Ledger): string[] =>
  ledger
    .list(paths.runs)
    .filter((id) => ledger.exists(`${paths.runs}/${id}/events.jsonl`))
    .sort()
    .reverse();

/** A row is set up by its first event. If that is torn, it lacks this field, and is hidden. */
const FIRST_FIELDS: Partial<Record<Table, string>> = { packet: 'proposal', decision: 'question', assumption: 'check' };

/** `events.jsonl`, which only grows, and the tables that it adds up to. */
export class RunLog {
  readonly folder: string;
  /** The numbers of the lines that could not be read. */
  readonly torn: number[] = [];
  private readonly tables = new Map<string, Map<string, object>>();
  private bytesRead = 0;
  private linesRead = 0;

  constructor(
    readonly ledger: Ledger,
    readonly id: string,
  ) {
    this.folder = `${paths.runs}/${id}`;
    this.catchUp();
  }

  /** The run named, or the newest. */
  static open(ledger: Ledger, id: string | undefined): RunLog {
    const runs = listRuns(ledger);
    const found = id === undefined ? runs[0] : runs.find((each) => each === id);
    if (!found)
      throw new Refusal(
        'not-found',
        id
          ? `There is no run "${id}". These are: ${runs.slice(0, 5).join(', ') || 'none'}.`
          : 'There is no run. "ct2 auto full REQUEST" starts one.',
      );
    const log = new RunLog(ledger, found);
    if (!log.get('run', '')?.profile)
      throw new Refusal(
        'unreadable',
        `${log.path} has lost its first event, which held its profile. Start a new run; its tickets are kept.`,
      );
    return log;
  }

  get path(): string {
    return `${this.folder}/events.jsonl`;
  }

  get run(): Tables['run'] {
    return this.get('run', '')!;
  }

  /** What its evidence is recorded under. A ticket's id starts with a digit, so this must not. */
  get subject(): string {
    return `run-${this.id}`;
  }

  /** A live process is running it. */
  get isHeld(): boolean {
    const { status = '', runner } = this.get('run', '') ?? {};
    return ['running', 'pausing'].includes(status) && runner !== undefined && isSameProcess(runner);
  }

  /** Reads what has been added, by this process or by one that asks for a pause. */
  catchUp(): void {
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
  set<Name extends Table>(table: Name, key: string, fields: Partial<Tables[Name]>): void {
    const set = Object.fromEntries(Object.entries(fields).map(([field, value]) => [field, value ?? null]));
    appendLine(this.ledger, this.path, formatJsonLine({ ts: timestamp(), table, key, set }));
    this.catchUp();
  }

  /** Sets only the fields that the row lacks, so that it can be repeated. */
  add<Name extends Table>(table: Name, key: string, fields: Partial<Tables[Name]>): void {
    if (this.get(table, key)) return;
    const known = this.tables.get(table)?.get(key) ?? {};
    this.set(table, key, { ...fields, ...known });
  }

  retire(table: Table, key: string): void {
    this.set(table, key, { retired: true } as object);
  }

  get<Name extends Table>(table: Name, key: string): Row<Name> | undefined {
    const row = this.tables.get(table)?.get(key);
    return row && (FIRST_FIELDS[table] ?? 'key') in row ? (row as Row<Name>) : undefined;
  }

  /** The rows whose first event is lost, such as "packet export". */
  get damaged(): string[] {
    return (Object.keys(FIRST_FIELDS) as Table[]).flatMap((table) =>
      [...(this.tables.get(table)?.keys() ?? [])].flatMap((key) => (this.get(table, key) ? [] : `${table} ${key}`)),
    );
  }

  /** In the order in which they first appeared. */
  all<Name extends Table>(table: Name): Row<Name>[] {
    const first = FIRST_FIELDS[table] ?? 'key';
    return [...(this.tables.get(table)?.values() ?? [])].filter((row) => first in row) as Row<Name>[];
  }

  /** In the order in which they were built. Each stands on the one before, so the last holds them all. */
  get donePackets(): Row<'packet'>[] {
    return this.all('packet')
      .filter(({ state }) => state === 'done')
      .sort((a, b) => a.order! - b.order!);
  }

  get tip(): string | undefined {
    return this.run.tip ?? this.donePackets.at(-1)?.commit;
  }

  /** What the work is a change to. */
  get base(): string | undefined {
    return this.run.base ?? this.donePackets[0]?.base;
  }

  get tornWarning(): string | undefined {
    const lines = this.torn.join(', ');
    return lines
      ? `Line ${lines} of ${this.path} is torn, and is passed over. Where it can be, what it recorded is worked out again.`
      : undefined;
  }
}
