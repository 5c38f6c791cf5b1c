/** Reads a command's output as it comes, in bounded memory, since the counts may lie before the part that is kept. */
import type { TestReport } from '../../../ledger/records/run';
import { parseObject } from '../../../ledger/text/json';
import { maskSecrets } from '../../../system/secrets';
import { byLine, plainText } from '../../../system/terminal-text';
import { readersFor } from './runners';
import { Tally } from './tally';

const MAX_LINE_LENGTH = 1000;
const ASSERTION_LINES = 8;
/** Of more output than this, only the start and the end are read. */
const [HEAD_BYTES, END_BYTES] = [16 * 1024 * 1024, 1024 * 1024];

/** What pnpm, Turborepo, concurrently and Compose put before the lines of each task. */
const TASK_PREFIX = /^(?:[\w@./-]+ [\w:-]+: |[\w@./-]+:[\w:-]+: |\[[\w@./:-]+\] |[\w.-]+ +\| )/;

const ASSERTION =
  /AssertionError|^E {3}|panicked at |^\s*expect\(.*\)\.\w|^\s+\w+_test\.go:\d+: |^\s+error: (?!'(test failed|\d+ subtests? failed))/;
const OTHER_ERROR = /^[#\s]*(\w*(Error|Exception)\b.*:|error(\[\w+\])?: )/;
const AFTER_ASSERTION =
  /^[#\s]*(at |❯ |(code|stack|name): |-{3,}|={3,}|_{3,}|⎯|note: run with|stack backtrace|>? ?\d+ \||FAIL\b|=== )/;

/** A passing test's title may name an error. */
const TITLE = /^\s*([✔✓√] |ok \d|# Subtest)/;

/** `go test -json` wraps each line. */
const unwrapped = (line: string): string => {
  const output = line.startsWith('{"Time"') ? parseObject(line)?.Output : undefined;
  return typeof output === 'string' ? output.trimEnd() : line;
};

/** The first few lines from a match on, up to its stack. */
class Excerpt {
  private lines: string[] = [];
  private isOver = false;
  private hasFailed = false;

  constructor(private readonly start: RegExp) {}

  read(line: string): void {
    // Verbose Go prints a test's log before its result, whatever that is.
    this.hasFailed ||= /^\s*--- FAIL/.test(line);
    if (!this.hasFailed && /^\s*--- (PASS|SKIP): /.test(line)) [this.lines, this.isOver] = [[], false];
    if (TITLE.test(line)) return;
    if (this.isOver || line.trim() === '' || (this.lines.length === 0 && !this.start.test(line))) return;
    this.isOver = this.lines.length >= ASSERTION_LINES || (this.lines.length > 0 && AFTER_ASSERTION.test(line));
    if (!this.isOver) this.lines.push(line.trim());
  }

  get text(): string {
    return this.lines.join('\n').replace(/^error: (\|-\n)?/, '');
  }
}

type Stream = 'stdout' | 'stderr';

export class OutputReader {
  private readonly tally = new Tally();
  private readonly excerpts: Record<'assertions' | 'errors', Excerpt[]> = { assertions: [], errors: [] };
  private readonly streams = { stdout: this.streamReader(), stderr: this.streamReader() };

  private readonly rest: { chunk: Buffer; stream: Stream }[] = [];
  private readonly bytes = { read: 0, held: 0, dropped: 0 };

  private streamReader() {
    const readers = readersFor(this.tally);
    const [assertion, error] = [new Excerpt(ASSERTION), new Excerpt(OTHER_ERROR)];
    this.excerpts.assertions.push(assertion);
    this.excerpts.errors.push(error);
    return byLine((raw) => {
      // No runner says anything in so few characters, and a flood is mostly such lines.
      if (raw.length < 2) return;
      const line = plainText(raw.slice(0, MAX_LINE_LENGTH)).trimEnd().split('\n').at(-1)!;
      const bare = line.replace(TASK_PREFIX, '');
      if (!readers.some((reader) => reader(line)) && bare !== line) readers.some((reader) => reader(bare));
      for (const excerpt of [assertion, error]) excerpt.read(unwrapped(line));
    });
  }

  read(chunk: Buffer, stream: Stream): void {
    const { bytes, rest } = this;
    if ((bytes.read += chunk.length) <= HEAD_BYTES) return this.streams[stream](chunk);
    rest.push({ chunk, stream });
    for (bytes.held += chunk.length; bytes.held > END_BYTES && rest.length > 1; bytes.dropped++)
      bytes.held -= rest.shift()!.chunk.length;
  }

  end(): { tests?: TestReport; assertion?: string } {
    for (const { chunk, stream } of this.rest) this.streams[stream](chunk);
    for (const stream of Object.values(this.streams)) stream();
    const assertion = [...this.excerpts.assertions, ...this.excerpts.errors].map(({ text }) => text).find(Boolean);
    const tests = this.tally.report();
    // The tests may have been in the part that was not read.
    return {
      tests: this.bytes.dropped > 0 && tests?.passed === 0 ? undefined : tests,
      assertion: assertion && maskSecrets(assertion),
    };
  }
}
