/** Work in a fork, whose pull requests go to the repository that the remote `upstream` names, as gh has it. */

import { repositoryAt, type Repository } from '../../../system/gh';
import { Git } from '../../../system/git';

export const UPSTREAM = 'upstream';

async function repositoryOf(git: Git, remote: string): Promise<Repository | undefined> {
  const url = (await git.ask('config', `remote.${remote}.url`)) ?? '';
  return repositoryAt(
    url
      .replace(/^(?:(?:ssh|git|https?):\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+(?=\/))?[:/]/, 'https://$1/')
      .replace(/(\.git)?\/?$/, ''),
  );
}

/** Undefined where this is no fork, or where "gh repo set-default" has chosen the fork itself. */
export async function forkedFrom(git: Git): Promise<{ upstream: Repository; owner: string } | undefined> {
  const upstream = await repositoryOf(git, UPSTREAM);
  const remote = upstream && (await git.remote());
  const own = remote && (await repositoryOf(git, remote));
  if (!upstream || !own || own.host !== upstream.host || own.owner.toLowerCase() === upstream.owner.toLowerCase())
    return undefined;
  return (await git.ask('config', `remote.${remote}.gh-resolved`)) === 'base'
    ? undefined
    : { upstream, owner: own.owner };
}

/** The remote that has the base which pull requests are merged into. */
export const mergeRemote = async (git: Git): Promise<string> => ((await forkedFrom(git)) ? UPSTREAM : git.remote());

export const mergeTarget = async (git: Git, base: string): Promise<string | undefined> =>
  git.resolve(`refs/remotes/${await mergeRemote(git)}/${base}`);
