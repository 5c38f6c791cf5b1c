import { sha256 as sha256InScript } from '@noble/hashes/sha2.js';
import { createHash } from 'node:crypto';

export const timestamp = (time = Date.now()): string => `${new Date(time).toISOString().slice(0, 19)}Z`;

export const compactTimestamp = (time = Date.now()): string => timestamp(time).replace(/[-:]/g, '');

export function parseTimestamp(text: string | undefined): number | undefined {
  const time = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text ?? '') ? Date.parse(text!) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

/** For names that must differ, and are no secret. Loading `node:crypto` would slow every command. */
export const randomHex = (): string =>
  Math.floor(Math.random() * 2 ** 32)
    .toString(16)
    .padStart(8, '0');

export const generatedId = (prefix: string, time = Date.now()): string =>
  `${prefix}-${compactTimestamp(time)}-${randomHex()}`;

/** Up to here, hashing in JavaScript takes less time than loading `node:crypto`. */
const SHORT_TEXT = 8 * 1024;

export const sha256 = (text: string): string =>
  text.length <= SHORT_TEXT
    ? Buffer.from(sha256InScript(Buffer.from(text))).toString('hex')
    : createHash('sha256').update(text).digest('hex');
