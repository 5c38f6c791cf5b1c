import fs from 'node:fs';
import path from 'node:path';
import { Ledger } from './ledger';
import { LEDGER, paths } from './paths';
import { Refusal } from './problem';
import { STATES } from './vocabulary';

/** A bare `.ct2` is not enough: the reference installs itself in `~/.ct2`. Git drops empty folders, so any one will do. */
export const hasLedger = (folder: string): boolean =>
  [paths.protocolVersion, ...STATES.map(paths.state)].some((part) => fs.existsSync(path.join(folder, part)));

function* ancestorsInRepository(start: string): Generator<string> {
  for (let folder = start; ; folder = path.dirname(folder)) {
    yield folder;
    if (fs.existsSync(path.join(folder, '.git')) || path.dirname(folder) === folder) return;
  }
}

/** The main worktree of a linked one, from the files that git keeps, so that finding a ledger starts no process. */
function mainWorktreeOf(root: string): string | undefined {
  try {
    const gitFolder = path.resolve(
      root,
      fs.readFileSync(path.join(root, '.git'), 'utf8').replace('gitdir:', '').trim(),
    );
    const common = path.resolve(gitFolder, fs.readFileSync(path.join(gitFolder, 'commondir'), 'utf8').trim());
    return path.basename(common) === '.git' ? path.dirname(common) : undefined;
  } catch {
    return undefined;
  }
}

/** The ledger of a folder, or with `upward` of the nearest one above it, up to the git root. */
export function findLedger(start: string, { upward }: { upward: boolean }): Ledger | undefined {
  const ancestors = [...ancestorsInRepository(path.resolve(start))];
  const candidates = upward ? ancestors : ancestors.slice(0, 1);
  const own = candidates.find(hasLedger);
  if (own) return new Ledger(own);

  const root = ancestors.at(-1)!;
  const main = mainWorktreeOf(root);
  if (!main) return undefined;
  const twinOf = (folder: string) => path.join(main, path.relative(root, folder));
  const workdir = candidates.find((folder) => hasLedger(twinOf(folder)));
  return workdir === undefined ? undefined : new Ledger(twinOf(workdir), workdir);
}

/** The ledger of the folder named, or the one that the current folder belongs to. */
export function openLedger(folder?: string): Ledger {
  const ledger = findLedger(folder ?? process.cwd(), { upward: folder === undefined });
  if (ledger) return ledger;
  const where = folder === undefined ? `${process.cwd()} or above it` : path.resolve(folder);
  throw new Refusal('no-ledger', `There is no ${LEDGER}/ ledger in ${where}. Run "ct2 init" in the project's folder.`);
}
