/** Whether a record is about the change that is here. Where the change starts is worked out, and not read from the record. */

import { USUAL_BASES } from '../../core/git/branches/branches';
import { patchOf } from '../../core/git/branches/patch';
import { ALL_CODE } from '../../core/git/files/fingerprint';
import { Refusal } from '../../ledger/model/problem';
import { listSome } from '../../ledger/text/lines';
import { Git } from '../../system/git';
import type { Statement } from './statement';

/** How far back a change is looked for, where it is on the base branch itself. */
const MOST_COMMITS = 100;

export interface Place {
  commit?: string;
  /** The tips of the branch that it is to be merged into. */
  bases?: string[];
}

const short = (commit: string): string => commit.slice(0, 12);

const missing = (what: string) =>
  new Refusal(
    'not-found',
    `This clone lacks ${what}, as a shallow one does, so nothing was run. Run "git fetch --unshallow" or, in GitHub Actions, check out with fetch-depth: 0.`,
  );

async function usualBases(git: Git): Promise<string[]> {
  const names = USUAL_BASES.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`]);
  return (await git.run('for-each-ref', '--format=%(objectname)', 'refs/remotes/*/HEAD', ...names))
    .split('\n')
    .filter(Boolean);
}

/** The commit that `commit` branched off from. Undefined if no base branch is known that lacks it. */
async function forkOf(git: Git, commit: string, given: string[] | undefined): Promise<string | undefined> {
  const tips: string[] = [];
  for (const name of given ?? (await usualBases(git))) {
    const tip = await git.resolve(`${name}^{commit}`);
    if (tip && (given || !(await git.isAncestor(commit, tip)))) tips.push(tip);
  }
  const fork = tips.length > 0 ? await git.ask('merge-base', commit, ...tips) : undefined;
  // Once the base holds the change, where it started can only be found in the history.
  if (fork || !given) return fork === commit ? undefined : fork;
  if ((await git.ask('rev-parse', '--is-shallow-repository')) === 'true')
    throw missing(`the history that it shares with ${given[0]}`);
  throw new Refusal(
    'not-found',
    tips.length > 0
      ? `${given[0]} shares no history with ${short(commit)}, so nothing was run. Name the branch that the change is built on.`
      : `There is no branch or commit ${given[0]} in this clone, so nothing was run. Check its name, or fetch it.`,
  );
}

export async function locateChange(
  git: Git,
  { subject, predicate }: Statement,
  place: Place,
): Promise<{ commit: string; base: string | undefined }> {
  const commit = await git.resolve(`${place.commit ?? 'HEAD'}^{commit}`);
  if (!commit) throw missing(place.commit ? `the commit ${short(place.commit)}` : 'any commit');
  const edited = place.commit ? '' : await git.run('diff', '--name-only', 'HEAD', '--', ...ALL_CODE);
  if (edited)
    throw new Refusal(
      'diverged',
      `The files here are not those of a commit: ${listSome(edited.split('\n'))} changed. Commit or undo that first.`,
    );

  const isSame = async (base: string | undefined) => (await patchOf(git, base, commit)) === predicate.patch;
  const [fork, claimed] = [await forkOf(git, commit, place.bases), predicate.base?.gitCommit];
  const isKnown = claimed !== undefined && (await git.resolve(`${claimed}^{commit}`)) !== undefined;
  const earlier = fork
    ? []
    : (await git.run('rev-list', '--first-parent', '--skip=1', `--max-count=${MOST_COMMITS}`, commit)).split('\n');
  const candidates = fork
    ? [fork]
    : [
        ...(!claimed || (isKnown && (await git.isAncestor(claimed, commit))) ? [claimed] : []),
        ...earlier.filter(Boolean),
      ];
  for (const base of candidates) if (await isSame(base)) return { commit, base };

  if (claimed && !isKnown && !fork) throw missing(`the commit ${short(claimed)} that the change starts from`);
  const advice =
    isKnown && (await isSame(claimed))
      ? 'The branch also holds earlier commits that the record does not cover. If it is built on another branch, name that with --base.'
      : `Check out ${subject[0].name} as it was submitted, or submit the ticket again and export a new record.`;
  throw new Refusal(
    'diverged',
    `The record is about other code than ${short(commit)} has, so nothing was run. ${advice}`,
  );
}
