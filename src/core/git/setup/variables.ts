import fs from 'node:fs';
import path from 'node:path';
import { Ledger } from '../../../ledger/reader/ledger';
import { listSome } from '../../../ledger/text/lines';
import { isSamePath, wayFrom, wayInside } from '../../../system/files';
import { gitPlaceOf } from '../../../system/git-folder';
import type { Twins } from './checkout';
import { EnvironmentFault } from './checkout';
import { pythonRedirect } from './python';

const SEARCH_PATHS = ['PATH', 'NODE_PATH', 'VIRTUAL_ENV'];

/** The variables for a command in a checkout, so that the code under test comes from there and not from the user's. */
export function checkoutVariables(ledger: Ledger, workdir: string): NodeJS.ProcessEnv {
  const [theirs, ours] = [ledger.project, workdir].map((folder) =>
    fs.realpathSync(gitPlaceOf(workdir) ? (gitPlaceOf(folder)?.root ?? folder) : folder),
  ) as [string, string];
  if (isSamePath(theirs, ours)) return {};
  const twinOf = (entry: string) => {
    const way = path.isAbsolute(entry) ? wayInside(theirs, entry) : undefined;
    return way && fs.existsSync(path.join(ours, way)) ? path.join(ours, way) : entry;
  };
  const moved = SEARCH_PATHS.map((name) => [
    name,
    process.env[name]?.split(path.delimiter).map(twinOf).join(path.delimiter),
  ]);
  return { ...(Object.fromEntries(moved) as NodeJS.ProcessEnv), ...pythonRedirect(theirs, ours) };
}

/** Packages in a `node_modules` that was linked or copied, which lead back to source in the user's checkout. */
function packagesFromUser({ git, workdir, user }: Twins): string[] {
  const namesIn = (folder: string) =>
    fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => path.join(folder, name)) : [];
  return [...new Set([git.cwd, workdir])]
    .flatMap((folder) => namesIn(path.join(folder, 'node_modules')))
    .flatMap((entry) => (path.basename(entry).startsWith('@') ? namesIn(entry) : entry))
    .filter((entry) => {
      const real = fs.existsSync(entry) ? fs.realpathSync(entry) : entry;
      const way = wayInside(git.cwd, real) === undefined ? wayInside(user.cwd, real) : undefined;
      return way !== undefined && !way.includes('node_modules') && fs.existsSync(path.join(git.cwd, way));
    })
    .map((entry) => wayFrom(git.cwd, entry));
}

export function assertOwnPackages(twins: Twins): void {
  const linked = packagesFromUser(twins);
  if (linked.length > 0)
    throw new EnvironmentFault(
      `After set-up, ${listSome(linked)} leads to your own checkout, so the checks would test that code and not the ticket's. Set worktree_setup in harness.yaml to a command that installs, or to auto.`,
      true,
    );
}
