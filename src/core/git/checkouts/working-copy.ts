import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { LEDGER } from '../../../ledger/model/paths';
import { Ledger } from '../../../ledger/reader/ledger';
import { privateCommit } from '../../../system/trees';
import { withWorkingTree } from '../../../system/working-tree';
import { openRepository } from '../files/fingerprint';
import { type CheckoutOptions, withCleanCheckout } from './clean-checkout';

/** What is installed is linked, since it is large and no part of the code. */
async function copyFolder(from: string, to: string): Promise<void> {
  const installed: string[] = [];
  const filter = (file: string) => {
    const isInstalled = ['node_modules', '.venv'].includes(path.basename(file));
    if (isInstalled) installed.push(path.relative(from, file));
    return !isInstalled && path.basename(file) !== LEDGER;
  };
  await fs.cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
  for (const folder of installed) await fs.symlink(path.join(from, folder), path.join(to, folder), 'junction');
}

/** Lends a copy of the working files, so that the user and other roles can go on changing them. */
export async function withWorkingCopy<T>(
  ledger: Ledger,
  progress: CheckoutOptions,
  use: (workdir: string) => Promise<T>,
): Promise<T> {
  const git = await openRepository(ledger);
  if (git) {
    const fingerprint = await withWorkingTree(git, { without: LEDGER, keep: true }, (tree) => tree);
    return withCleanCheckout(ledger, await privateCommit(git, fingerprint, [], 'The working files'), progress, use);
  }
  const folder = await fs.realpath(await fs.mkdtemp(path.join(os.tmpdir(), 'ct2-copy-')));
  const copy = path.join(folder, 'files');
  try {
    await copyFolder(ledger.workdir, copy);
    return await use(copy);
  } finally {
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
