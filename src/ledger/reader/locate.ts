import fs from 'node:fs';
import path from 'node:path';
import { ancestorsInRepository, gitPlaceOf, MADE_BY_CT2, mainWorktreeOf } from '../../system/git-folder';
import { isStrayWorktree, registered } from '../../system/worktree-links';
import { LEDGER, paths } from '../model/paths';
import { Refusal } from '../model/problem';
import { STATES } from '../model/vocabulary';
import { backupsOf } from './backup-place';
import { Ledger } from './ledger';

/** A bare `.ct2` is not enough: the reference installs itself in `~/.ct2`. Git drops empty folders, so any one will do. */
export const hasLedger = (folder: string): boolean =>
  [paths.protocolVersion, ...STATES.map(paths.state)].some((part) => fs.existsSync(path.join(folder, part)));

/** The checkouts that may hold the ledger of a linked worktree, the likeliest first. */
function ownersOf(root: string): string[] {
  const place = gitPlaceOf(root);
  if (!place || place.gitFolder === place.commonFolder || isStrayWorktree(root)) return [];
  const marker = path.join(place.gitFolder, MADE_BY_CT2);
  const maker = fs.existsSync(marker) ? fs.readFileSync(marker, 'utf8') : '';
  const others = registered(root).map((each) => each.root);
  // The marker of a project that was copied names the original.
  return [...others.filter((other) => other === maker), ...[mainWorktreeOf(place) ?? others].flat()];
}

/** The ledger of a folder, or with `upward` of the nearest one above it, up to the git root. */
export function findLedger(start: string, { upward }: { upward: boolean }, isProject = hasLedger): Ledger | undefined {
  const ancestors = [...ancestorsInRepository(path.resolve(start))];
  const candidates = upward ? ancestors : ancestors.slice(0, 1);
  const own = candidates.find(isProject);
  if (own) return new Ledger(own);

  const root = ancestors.at(-1)!;
  for (const owner of ownersOf(root)) {
    const twinOf = (folder: string) => path.join(owner, path.relative(root, folder));
    const workdir = candidates.find((folder) => isProject(twinOf(folder)));
    if (workdir !== undefined) return new Ledger(twinOf(workdir), workdir);
  }
  return undefined;
}

const hasBackup = (project: string): boolean => backupsOf({ project }).length > 0;
export const hasOrHadLedger = (folder: string): boolean => hasLedger(folder) || hasBackup(folder);

const findAround = (folder: string | undefined, isProject: (folder: string) => boolean) =>
  findLedger(folder ?? process.cwd(), { upward: folder === undefined }, isProject);

/** Git there still answers for the original project, or for none. */
function assertNotStray(folder = '.'): void {
  const root = [...ancestorsInRepository(path.resolve(folder))].at(-1)!;
  if (!isStrayWorktree(root)) return;
  const id = /^\d+/.exec(path.basename(root))?.[0] ?? 'ID';
  throw new Refusal(
    'no-ledger',
    `The worktree ${root} is not connected to its project, since one of them was moved or copied. Run "ct2 worktree ${id}" in the project's own folder to connect it.`,
  );
}

/** The ledger of the folder named, or the one that the current folder belongs to. */
export function openLedger(folder?: string): Ledger {
  const ledger = findAround(folder, hasLedger);
  if (ledger) return ledger;
  assertNotStray(folder);
  const where = folder === undefined ? `${process.cwd()} or above it` : path.resolve(folder);
  const advice = findAround(folder, hasBackup)
    ? 'The git folder holds a backup of it: "ct2 restore" brings it back.'
    : `Run "ct2 init" in the project's folder.`;
  throw new Refusal('no-ledger', `There is no ${LEDGER}/ ledger in ${where}. ${advice}`);
}

/** Like `openLedger`, for a ledger that may have been deleted. */
export function projectToRestore(folder?: string): Ledger {
  const ledger = findAround(folder, hasOrHadLedger);
  if (!ledger) assertNotStray(folder);
  return ledger ?? new Ledger(path.resolve(folder ?? '.'));
}
