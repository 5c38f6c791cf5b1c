import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../../ledger/model/problem';
import { Ledger } from '../../../ledger/reader/ledger';
import { Git } from '../../../system/git';
import type { ProgramResult } from '../../../system/program';
import { describeEmptyLinks, emptyLinks } from '../../../system/submodules';
import { emptyTree } from '../../../system/trees';
import { ALL_CODE } from './fingerprint';
import { isMerging } from './git-state';

/** The repository's commit-msg hook takes none of the messages. The code is not at fault. */
export class MessageRefused extends Refusal {
  constructor(
    readonly refused: string,
    readonly objection: string,
  ) {
    super(
      'git',
      `The commit-msg hook refused "${refused.split('\n')[0]}". Set git_commit_template in harness.yaml to a form that it takes.\n${objection}`.trim(),
    );
  }
}

/** Refuses where git could commit nothing at all, which no change to the code would fix. */
export async function assertCanCommit(git: Git): Promise<void> {
  if (!(await git.succeeds('var', 'GIT_AUTHOR_IDENT')))
    throw new Refusal(
      'agent',
      'Git does not know who you are, so nothing could be committed. Set user.name and user.email with "git config".',
    );
  if ((await git.ask('config', '--type=bool', 'commit.gpgSign')) !== 'true') return;
  const { ok, failure } = await git.attempt('commit-tree', '--gpg-sign', '-m', 'A trial', await emptyTree(git));
  if (!ok)
    throw new Refusal(
      'agent',
      `Git cannot sign commits, so nothing could be committed. Unlock or fix the key in user.signingKey, or turn commit.gpgSign off. Git said: ${failure}`,
    );
}

const saidBy = ({ stdout, failure }: ProgramResult): string => [stdout.trim(), failure].filter(Boolean).join('\n');

/** Git does not say which hook refused a commit, so this one is asked alone. */
async function objectionTo(git: Git, message: string, signOff: boolean): Promise<string | undefined> {
  const file = path.resolve(git.cwd, await git.run('rev-parse', '--git-path', 'COMMIT_EDITMSG'));
  const signer = signOff && (await git.run('var', 'GIT_COMMITTER_IDENT')).replace(/(?<=>).*/, '');
  fs.writeFileSync(file, `${message}\n${signer ? `\nSigned-off-by: ${signer}\n` : ''}`);
  const result = await git.attempt('hook', 'run', '--ignore-missing', 'commit-msg', '--', file);
  return result.ok ? undefined : saidBy(result);
}

async function acceptedMessage(git: Git, messages: string[], signOff: boolean): Promise<string> {
  const objections: string[] = [];
  for (const message of messages) {
    const objection = await objectionTo(git, message, signOff);
    if (objection === undefined) return message;
    objections.push(objection);
  }
  throw new MessageRefused(messages[0]!, objections[0]!);
}

async function assertNoEmptyLink(git: Git, pathspecs: string[]): Promise<void> {
  const untracked = await git.paths(
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    '--full-name',
    '--',
    ...pathspecs,
  );
  const staged = await emptyLinks(git, await git.resolve('HEAD'), await git.run('write-tree'));
  const folders = [...untracked.filter((entry) => entry.endsWith('/')), ...staged];
  if (folders.length > 0) throw new Refusal('git', describeEmptyLinks(folders));
}

/** One for a refused message, and one for a hook that tidies files and then fails, or does not stage them. */
const MOST_TRIES = 3;

/**
 * Commits the working files but the ledger, or `only` those, in the user's name and through their hooks, with the first
 * of the messages that they take. What a hook tidies is committed too. False if no file has changed.
 */
export async function commitAll(
  { config: { signOff } }: Ledger,
  git: Git,
  messages: string[],
  only?: string[],
): Promise<boolean> {
  const changed =
    only &&
    (await git.paths(
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '-uall',
      '--',
      ...only.map((file) => `:(literal)${file}`),
    ));
  if (only?.length === 0 || changed?.length === 0) return false;
  const files = changed?.map((entry) => `:(top,literal)${entry.slice(3)}`) ?? ALL_CODE;
  const staged = (pathspecs: string[]) =>
    git.paths('diff', '--cached', '--name-only', '--no-renames', '--no-relative', '-z', '--', ...pathspecs);
  const stage = async () => {
    await git.attempt('add', '--all', '--', ...files);
    return git.run('write-tree');
  };
  await assertNoEmptyLink(git, files);
  let tree = await stage();
  const own = await staged(files);
  // A merge has to be concluded even where it leaves every file as it was.
  if (own.length === 0 && !isMerging(git)) return false;
  // Given paths, git commits from an index of its own, which some hooks cannot work with.
  const limit = !isMerging(git) && (await staged([':/'])).length > own.length ? ['--', ...files] : [];

  let [message, isMade] = [messages[0]!, false];
  for (let tries = 1; ; tries++) {
    const flags = [...(signOff ? ['--signoff'] : []), ...(isMade ? ['--amend'] : [])];
    const result = await git.attempt('commit', '--quiet', ...flags, '--message', message, ...limit);
    const [before, refused] = [tree, message];
    tree = await stage();
    isMade ||= result.ok;
    if (result.ok && (tries >= MOST_TRIES || (await staged(files)).length === 0)) return true;
    if (result.ok) continue;
    await assertCanCommit(git);
    message = await acceptedMessage(git, messages, signOff);
    if (tries >= MOST_TRIES || (message === refused && tree === before))
      throw new Refusal('git', `Git did not commit: ${saidBy(result)}`);
  }
}
