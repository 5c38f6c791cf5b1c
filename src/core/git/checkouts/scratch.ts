import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Ledger } from '../../../ledger/reader/ledger';
import { Git } from '../../../system/git';
import { isRunning } from '../../../system/processes';
import type { Progress } from '../../../system/progress';
import { listWorktrees, twinIn } from '../../../system/worktrees';
import { neededSetUp, runSetUp } from './set-up';

const SCRATCH_NAME = /^ct2-checkout-(\d+)-\w{6}$/;

let last: Promise<unknown> = Promise.resolve();

/** Git can trip over a worktree that another git is still making, and the two lenses start together. */
const inTurn = <T>(step: () => Promise<T>): Promise<T> => (last = last.then(step, step));

async function remove(git: Git, root: string): Promise<void> {
  await fs.rm(root, { recursive: true, force: true, maxRetries: 3 });
  // Twice, since a worktree stays locked if git was killed while it made it.
  await inTurn(() => git.attempt('worktree', 'remove', '--force', '--force', root));
}

/** Lends the project's folder in a fresh, set-up checkout of a commit. What a killed process left is cleared first. */
export async function withScratchCheckout<T>(
  ledger: Ledger,
  commit: string,
  progress: Progress & { setUp?: false },
  use: (workdir: string) => Promise<T>,
): Promise<T> {
  const git = new Git(ledger.project);
  for (const { root } of await inTurn(() => listWorktrees(git))) {
    const maker = SCRATCH_NAME.exec(path.basename(root))?.[1];
    if (maker && !isRunning(Number(maker))) await remove(git, root);
  }
  const root = await fs.realpath(await fs.mkdtemp(path.join(os.tmpdir(), `ct2-checkout-${process.pid}-`)));
  try {
    await inTurn(() => git.run('-c', 'core.hooksPath=', 'worktree', 'add', '--quiet', '--detach', root, commit));
    const workdir = await twinIn(git, root);
    const setUp = progress.setUp ?? neededSetUp(ledger);
    if (setUp) await runSetUp(ledger, setUp, workdir, progress);
    return await use(workdir);
  } finally {
    await remove(git, root);
  }
}
