/** Colour and a live line of progress, for a person at a terminal. A pipe gets neither. */
import fs from 'node:fs';
import { styleText } from 'node:util';
import { STATES } from '../../ledger/model/vocabulary';

export type Stream = 'stdout' | 'stderr';

/** The words in our lines that a reader scans for. Colour only repeats what they say. */
const HIGHLIGHTS = [
  ['red', /(?<=^|:\d+: )error(?=:)|(?<=^AC\d+ )(?:failed|timed out)|(?<=· )(?:broken|Unverified|Conflicting)\b/gm],
  ['yellow', /(?<=^|:\d+: )warning(?=:)|(?<=· )Not landed\b/gm],
  ['green', /(?<=^AC\d+ )passed|(?<=· )Proven\b/gm],
  ['bold', new RegExp(`^(?:${STATES.join('|')}) \\(\\d+\\)$`, 'gm')],
] as const;

const FRAMES = '|/-\\';
const FRAME_MS = 120;
const CLEAR_LINE = '\r\u001b[K';

/** The file's kind is asked first, since setting up Node's stream takes a tenth of a command. */
function terminalAt(stream: Stream): NodeJS.WriteStream | undefined {
  const isDevice = process.platform === 'win32' || fs.fstatSync(stream === 'stdout' ? 1 : 2).isCharacterDevice();
  return isDevice && process[stream].isTTY && process.env.TERM !== 'dumb' ? process[stream] : undefined;
}

export function highlight(text: string, stream: Stream): string {
  if (!terminalAt(stream)?.hasColors()) return text;
  return HIGHLIGHTS.reduce(
    (painted, [style, words]) => painted.replace(words, (word) => styleText(style, word, { validateStream: false })),
    text,
  );
}

/** What is going on now, a line each. The empty key is the command's own, which whatever is printed next replaces. */
const liveLines = new Map<string, { label: string; since: number }>();
let timer: NodeJS.Timeout | undefined;
let drawn = 0;
let isHeld = false;

function erase(): void {
  if (drawn > 0) process.stderr.write(CLEAR_LINE + `\u001b[A${CLEAR_LINE}`.repeat(drawn - 1));
  drawn = 0;
}

function draw(): void {
  if (isHeld) return;
  const lines = [...liveLines.values()]
    .slice(0, Math.max(1, (process.stderr.rows || 24) - 1))
    .map(({ label, since }) => {
      const elapsed = Date.now() - since;
      return `${FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length]} ${Math.floor(elapsed / 1000)} s  ${label}`;
    });
  erase();
  // With wrapping off, a long line stays one line, so that the right number can be cleared.
  if (lines.length > 0) process.stderr.write(`${CLEAR_LINE}\u001b[?7l${lines.join('\n')}\u001b[?7h`);
  drawn = lines.length;
}

export const hasLiveLines = (): boolean => terminalAt('stderr') !== undefined;

/** `label` is one line of plain text. Without one, the line goes. */
export function showLiveLine(key: string, label?: string, since = Date.now()): void {
  if (label === undefined) liveLines.delete(key);
  else if (hasLiveLines()) liveLines.set(key, { label, since });
  if (liveLines.size > 0) timer ??= setInterval(draw, FRAME_MS).unref();
  else timer = void clearInterval(timer);
  if (drawn > 0 || liveLines.size > 0) draw();
}

/** Makes way for something to be printed. The lines of tickets are drawn again below it. */
export function stopSpinner(): void {
  liveLines.delete('');
  erase();
}

export const startSpinner = (label: string): void => showLiveLine('', label);

/** For a question, which they would draw over. */
export async function withoutLiveLines<T>(ask: () => Promise<T>): Promise<T> {
  erase();
  isHeld = true;
  return ask().finally(() => (isHeld = false));
}
