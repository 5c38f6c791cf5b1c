/** Outside git, the code of a ticket is its `touched-files`, and a fingerprint is the hash of their hashes. */
import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LEDGER } from '../../../ledger/model/paths';
import { isMissing } from '../../../system/errors';
import { fixedPartOf, touchedBy } from '../../tickets/touched-files';

export type Manifest = Record<string, string>;

const SKIPPED_FOLDERS = new Set([LEDGER, '.git', 'node_modules']);

async function* filesUnder(root: string, entry: string): AsyncGenerator<string> {
  try {
    const file = path.join(root, entry);
    const stats = await fs.lstat(file);
    if (stats.isFile() || stats.isSymbolicLink()) yield entry;
    for (const name of stats.isDirectory() ? await fs.readdir(file) : []) {
      if (!SKIPPED_FOLDERS.has(name)) yield* filesUnder(root, path.posix.join(entry, name));
    }
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  const target = await fs.stat(file).catch(() => undefined);
  if (target?.isFile()) await pipeline((await fs.open(file)).createReadStream(), hash, { end: false });
  return hash.digest('hex');
}

export async function takeManifest(root: string, touchedFiles: string[]): Promise<Manifest> {
  const isTouched = touchedBy(touchedFiles);
  const hashes = new Map<string, string>();
  for (const start of touchedFiles.map(fixedPartOf).filter((entry) => !entry.split('/').includes('..'))) {
    for await (const file of filesUnder(root, start)) {
      if (isTouched(file) && !hashes.has(file)) hashes.set(file, await hashOf(path.join(root, file)));
    }
  }
  return Object.fromEntries(hashes);
}

export const differences = (a: Record<string, unknown>, b: Record<string, unknown>): string[] =>
  Object.keys({ ...a, ...b })
    .filter((file) => a[file] !== b[file])
    .sort();
