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

let spinning: NodeJS.Timeout | undefined;

/** Whatever is printed next takes the line's place. */
export function stopSpinner(): void {
  if (!spinning) return;
  clearInterval(spinning);
  spinning = undefined;
  process.stderr.write(CLEAR_LINE);
}

/** `label` is one line of plain text. */
export function startSpinner(label: string): void {
  stopSpinner();
  const terminal = terminalAt('stderr');
  if (!terminal) return;
  const started = Date.now();
  const draw = () => {
    const elapsed = Date.now() - started;
    const line = `${FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length]} ${Math.floor(elapsed / 1000)} s  ${label}`;
    // With wrapping off, a long line stays one line, which is all that can be cleared.
    terminal.write(`${CLEAR_LINE}\u001b[?7l${line}\u001b[?7h`);
  };
  spinning = setInterval(draw, FRAME_MS).unref();
  draw();
}
