import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { withWorkingCopy } from '../core/git/checkouts/working-copy';
import type { RunContext } from './run-context';

export interface ReadOnlyCopy {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

const NO_GIT = 'A planner does not run git.';

/** Lends a planner a copy of the working files, so that the user can go on typing, and a PATH on which git refuses. */
export async function withReadOnlyCopy<T>(
  { ledger, progress }: RunContext,
  use: (copy: ReadOnlyCopy) => Promise<T>,
): Promise<T> {
  const bin = await fs.mkdtemp(path.join(os.tmpdir(), 'ct2-no-git-'));
  try {
    await fs.writeFile(path.join(bin, 'git'), `#!/bin/sh\necho "${NO_GIT}" >&2\nexit 1\n`, { mode: 0o755 });
    await fs.writeFile(path.join(bin, 'git.cmd'), `@echo ${NO_GIT} 1>&2\r\n@exit /b 1\r\n`);
    const enter = (cwd: string) => use({ cwd, env: { PATH: `${bin}${path.delimiter}${process.env.PATH}` } });
    return await withWorkingCopy(ledger, { ...progress, purpose: 'read' }, enter);
  } finally {
    await fs.rm(bin, { recursive: true, force: true });
  }
}
