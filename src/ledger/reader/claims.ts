import fs from 'node:fs';
import { isMissing } from '../../system/errors';
import { idOf } from '../model/paths';
import { parseObject } from '../text/json';

/** One line of `claims.jsonl`, as far as we use it. */
export interface Claim {
  id: string;
  ticketId: string;
  kind: string;
  ok: boolean;
  /** The record's file. */
  path: string;
  timestamp: string;
  summary: string;
  ac?: string;
  round?: string;
  /** The sealing of the ticket that it was made under. Other tools do not record it. */
  sealing?: string;
  /** The rest is there only for checks that we ran ourselves. */
  command?: string;
  fingerprint?: string;
  durationMs?: number;
  /** Why we ended it, if we did. */
  stopped?: string;
  /** The files that changed while it ran. Such a run has no fingerprint. */
  changedFiles?: string[];
  /** It ran before any work was done on the ticket. */
  beforeWork?: boolean;
  tests?: { passed: number; failed: number; skipped: number; unit?: 'package' };
  /** The line that says what failed. */
  assertion?: string;
}

const CHUNK_BYTES = 1024 * 1024;
const LF = 0x0a;
let sharedBuffer: Buffer | undefined;

const asText = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;

function countsIn(value: unknown): Claim['tests'] {
  if (typeof value !== 'object' || value === null) return undefined;
  const { passed, failed, skipped, unit } = value as Record<string, unknown>;
  const count = (number: unknown) => Number(number) || 0;
  return {
    passed: count(passed),
    failed: count(failed),
    skipped: count(skipped),
    unit: unit === 'package' ? unit : undefined,
  };
}

function parseClaim(line: string): Claim | undefined {
  const json = parseObject(line.replace(/^\uFEFF/, ''));
  const ticket = asText(json?.ticket);
  if (!json || ticket === undefined) return undefined;
  return {
    id: asText(json.id) ?? '',
    ticketId: idOf(ticket),
    kind: asText(json.kind) ?? '',
    ok: json.ok === true,
    path: asText(json.path) ?? '',
    timestamp: asText(json.timestamp) ?? '',
    summary: asText(json.summary) ?? '',
    ac: asText(json.ac),
    round: asText(json.round),
    sealing: asText(json.sealing),
    command: asText(json.command),
    fingerprint: /^[0-9a-f]{40,64}$/.exec(asText(json.fingerprint) ?? '')?.[0],
    durationMs: typeof json.duration_ms === 'number' ? json.duration_ms : undefined,
    stopped: asText(json.stopped),
    changedFiles: Array.isArray(json.changed_files) ? json.changed_files.map(String) : undefined,
    beforeWork: json.before_work === true,
    tests: countsIn(json.tests),
    assertion: asText(json.assertion),
  };
}

/** The lines that hold `needle`. Searching bytes is far cheaper than decoding and parsing every line. */
function* linesWith(chunk: Buffer, needle: string): Generator<string> {
  for (let at = chunk.indexOf(needle); at !== -1;) {
    const end = chunk.indexOf(LF, at);
    yield chunk.toString('utf8', chunk.lastIndexOf(LF, at) + 1, end === -1 ? undefined : end);
    at = end === -1 ? -1 : chunk.indexOf(needle, end);
  }
}

export interface Scan {
  claims: Claim[];
  /** Where the last whole line ends. */
  end: number;
  /** The last claim stands after `end`, on a line with no line break. */
  torn: boolean;
}

/** Reads the claims about one ticket, or all, from a byte offset on and in bounded memory. Other lines are skipped. */
export function scanClaims(file: string, { id, from = 0 }: { id?: string; from?: number }): Scan {
  let descriptor: number;
  try {
    descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (error) {
    if (isMissing(error)) return { claims: [], end: 0, torn: false };
    throw error;
  }

  // A padded id can only be written as a string, and the quote rules out most chance matches.
  const needle = id !== undefined && /^\d+$/.test(id) ? id.replace(/^0/, '"0') : '"ticket"';
  const claimsIn = (chunk: Buffer) =>
    [...linesWith(chunk, needle)]
      .flatMap((line) => parseClaim(line) ?? [])
      .filter((claim) => id === undefined || claim.ticketId === id);

  const claims: Claim[] = [];
  const buffer = (sharedBuffer ??= Buffer.allocUnsafe(CHUNK_BYTES));
  try {
    if (!fs.fstatSync(descriptor).isFile()) return { claims, end: 0, torn: false };
    for (let position = from; ;) {
      const chunk = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, CHUNK_BYTES, position));
      const whole = chunk.lastIndexOf(LF) + 1;
      claims.push(...claimsIn(chunk.subarray(0, whole)));
      if (chunk.length < CHUNK_BYTES) {
        const rest = claimsIn(chunk.subarray(whole));
        return { claims: claims.concat(rest), end: position + whole, torn: rest.length > 0 };
      }
      position += whole || CHUNK_BYTES;
    }
  } finally {
    fs.closeSync(descriptor);
  }
}
