/** What an issue says, and what must hold of it. Its text is only ever matched or quoted. */
import type { GitHub } from '../../features/github/client';
import { defaultBranch, type Issue, openPullRequestsFor } from '../../features/github/issues';
import { splitAtBlock } from '../../features/github/status-block';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { Body } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';
import { sha256 } from '../../ledger/text/stamps';
import { quoted } from '../../runtime/prompt';
import { Git } from '../../system/git';

/** A bare "Base:" is ordinary prose unless a name is all that follows. */
const BASE_LINE =
  /^[\s>*_#-]*(?:(?:base|target)[ _-]branch[\s*_]*:[\s*_`]*([^\s`*]+)|base[\s*_]*:[\s*_]*(?:`([^\s`]+)`|([^\s`*]+)[\s*]*$))/i;
/** As an issue form writes a field. */
const BASE_HEADING = /^#+\s*(?:base|target) branch\s*$/i;

/** `ownBranch` is that of a run which may have opened its pull request already. */
export async function assertUntaken(github: GitHub, issue: Issue, ownBranch?: string): Promise<void> {
  const { number, isOpen } = issue;
  if (!isOpen) throw new Refusal('wrong-state', `Issue ${number} is closed. Reopen it if there is work left.`);
  const rival = (await openPullRequestsFor(github, issue)).find(({ branch }) => !ownBranch || branch !== ownBranch);
  if (rival) throw new Refusal('conflict', `Issue ${number} has an open pull request already: ${rival.url}`);
}

function baseNamedIn({ body }: Issue): string | undefined {
  const lines = new Body(splitLines(body)).lines.flatMap(({ text, fenced }) => (fenced ? [] : text.trim() || []));
  const names = lines.map((line, at) =>
    BASE_HEADING.test(lines[at - 1] ?? '')
      ? /^`?([^\s`]+)`?$/.exec(line)?.[1]
      : BASE_LINE.exec(line)?.slice(1).find(Boolean),
  );
  return names.find(Boolean)?.replace(/[.,;]$/, '');
}

/** The branch that the issue names, else the repository's default, as origin has it now. */
export async function baseFor(ledger: Ledger, github: GitHub, issue: Issue) {
  const git = new Git(ledger.project);
  const named = baseNamedIn(issue);
  const usual = await defaultBranch(github);
  const name = named ?? usual;
  const remote = await git.remote();
  const fetched = await git.attempt('fetch', '--quiet', '--prune', remote);
  if (!fetched.ok) throw new Refusal('git', `${remote} could not be fetched: ${fetched.failure}`);
  const commit = (await git.isBranchName(name)) ? await git.remoteBranch(name) : undefined;
  if (!commit)
    throw new Refusal(
      'git',
      `${remote} has no branch "${name}", which ${named ? 'the issue names as its base. Correct the issue, or push that branch' : "is the repository's default"}.`,
    );
  return {
    name,
    commit,
    isDefault: name === usual,
    reason: named ? 'The issue names it.' : "It is the repository's default.",
  };
}

export function issueText({ title, body, labels }: Issue): string[] {
  const [before, , after] = splitAtBlock(body);
  return quoted(
    'The issue, which anyone may have written',
    `${title}\nLabels: ${labels.join(', ')}\n\n${before}${after}`,
  );
}

/** Changes when its author edits it, and not with what we add. */
export function issueVersion({ title, body }: Issue): string {
  const [before, , after] = splitAtBlock(body.replace(/## Change of scope\s+<!-- ct2-scope.*\s+.*/g, ''));
  return sha256(`${title}${before}${after}`.replace(/\s/g, '')).slice(0, 8);
}
