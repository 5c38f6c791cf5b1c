import fs from 'node:fs';
import path from 'node:path';
import { Git } from '../../../system/git';
import { isCheckedOut, submodulesOf } from '../../../system/submodules';
import { registered } from '../../../system/worktree-links';

/**
 * Checks out the submodules that the user has, from the user's own copies, which needs no network and finds commits that
 * were never pushed. Where the user has none, all are cloned. With `reset`, those that are there are put right too.
 * Returns warnings, since the checks may well not need the one that failed.
 */
export async function fillSubmodules(git: Git, user: Git, { reset = false } = {}): Promise<string[]> {
  const all = await submodulesOf(git);
  if (all.length === 0) return [];
  const usersOwn = fs.existsSync(user.cwd) ? await submodulesOf(user) : [];
  const unwanted = usersOwn.some((each) => isCheckedOut(user, each))
    ? usersOwn.filter((each) => !isCheckedOut(user, each))
    : [];
  const warnings: string[] = [];
  for (const submodule of all) {
    const { name, folder } = submodule;
    const [inner, source] = [git.in(path.join(git.cwd, folder)), user.in(path.join(user.cwd, folder))];
    if (unwanted.some((each) => each.name === name) || (!reset && isCheckedOut(git, submodule))) continue;
    const update = ['submodule', '--quiet', 'update', '--checkout', '--force'];
    const only = ['--', `:(literal)${folder}`];
    let isFilled = false;
    if (isCheckedOut(user, submodule)) {
      const fromUser = ['-c', 'protocol.file.allow=always', '-c', `submodule.${name}.url=${source.cwd}`];
      if (isCheckedOut(git, submodule)) await inner.attempt('config', 'remote.origin.url', source.cwd);
      isFilled = await git.succeeds(...fromUser, ...update, ...only);
      // A commit that was made in a ticket's worktree is nowhere else yet.
      for (const { root } of isFilled || !isCheckedOut(git, submodule) ? [] : registered(user.cwd))
        if (
          !isFilled &&
          isCheckedOut(git.in(root), submodule) &&
          (await inner.succeeds('fetch', '--quiet', path.join(root, folder), 'HEAD'))
        )
          isFilled = await git.succeeds(...fromUser, ...update, ...only);
      // From here on it fetches from, and pushes to, where the user's copy does.
      const url = await source.ask('remote', 'get-url', await source.remote());
      if (url && isCheckedOut(git, submodule)) await inner.attempt('config', 'remote.origin.url', url);
    }
    const { ok, failure } = isFilled ? { ok: true, failure: '' } : await git.attempt(...update, '--init', ...only);
    if (ok && isCheckedOut(git, submodule)) warnings.push(...(await fillSubmodules(inner, source, { reset })));
    if (ok) continue;
    warnings.push(`The submodule ${folder} could not be checked out in ${git.cwd}: ${failure}`);
    // Checks must not pass on another commit of it.
    if (reset) fs.rmSync(inner.cwd, { recursive: true, force: true });
  }
  return warnings;
}
