import { createHash, randomBytes } from 'node:crypto';

export const timestamp = (time = Date.now()): string => `${new Date(time).toISOString().slice(0, 19)}Z`;

export const compactTimestamp = (time = Date.now()): string => timestamp(time).replace(/[-:]/g, '');

export function parseTimestamp(text: string | undefined): number | undefined {
  const time = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text ?? '') ? Date.parse(text!) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

export const randomHex = (): string => randomBytes(4).toString('hex');

export const generatedId = (prefix: string, time = Date.now()): string =>
  `${prefix}-${compactTimestamp(time)}-${randomHex()}`;

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
