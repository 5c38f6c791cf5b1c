/** Issues as they are on GitHub now. Anyone may have written their text. */
import * as z from 'zod/mini';
import { mentions } from '../../core/git/branches/closing-keywords';
import { Refusal } from '../../ledger/model/problem';
import { type Address, addressAt } from '../../system/gh';
import { oneLine } from '../../system/terminal-text';
import { type GitHub, GitHubFailure } from './client';

const Listed = z.object({
  number: z.int(),
  title: z.string(),
  labels: z.array(z.object({ name: z.string() })),
  pull_request: z.nullish(z.unknown()),
});
const Viewed = z.object({
  title: z.string(),
  body: z.string(),
  url: z.string(),
  state: z.string(),
  labels: z.array(z.object({ name: z.string() })),
});
const Pull = z.object({
  html_url: z.string(),
  title: z.string(),
  body: z.nullish(z.string()),
  head: z.object({ ref: z.string(), repo: z.nullish(z.object({ full_name: z.string() })) }),
});

export interface Issue extends Address {
  title: string;
  body: string;
  labels: string[];
  isOpen: boolean;
}

export function issueNumberIn(query: string): number {
  const number = Number(/^#?(\d{1,10})$/.exec(query)?.[1]);
  if (!number) throw new Refusal('usage', `"${query}" is not an issue's number. Give one such as 42.`);
  return number;
}

/** For `catch`, where nothing can be done without GitHub. */
export const refuseAs = (what: string) => (error: unknown) => {
  throw error instanceof GitHubFailure ? new Refusal('git', `${what}: ${error.message}`) : error;
};

export async function loadIssue(github: GitHub, number: number): Promise<Issue> {
  const { title, body, url, state, labels } = await github
    .view(Viewed, 'issue', 'view', String(number), '--json', 'title,body,number,url,state,labels')
    .catch(refuseAs(`Issue ${number} could not be read`));
  const address = addressAt(url, 'issues');
  if (!address) throw new Refusal('not-found', `${url} is not an issue. Give the number of one.`);
  return { ...address, title: oneLine(title), body, labels: labels.map(({ name }) => name), isOpen: state === 'OPEN' };
}

/** GitHub lists pull requests among the issues. */
export async function openIssues(github: GitHub) {
  const listed = await github.list(await github.repository(), 'issues?state=open', Listed);
  return listed.flatMap(({ number, title, labels, pull_request }) =>
    pull_request ? [] : { number, title: oneLine(title), labels: labels.map(({ name }) => name) },
  );
}

/** Every page is read, since GitHub's search lags and matches 57 for 5. One from a fork has no `branch`. */
export async function openPullRequestsFor(github: GitHub, issue: Address): Promise<{ url: string; branch?: string }[]> {
  const pulls = await github.list(issue, 'pulls?state=open', Pull);
  const isOurs = (name = '') => name.toLowerCase() === `${issue.owner}/${issue.name}`.toLowerCase();
  const isNamedAfter = new RegExp(`^(feat|fix)/${issue.number}-`);
  return pulls
    .filter(({ title, body, head }) => mentions(`${title}\n${body ?? ''}`, issue) || isNamedAfter.test(head.ref))
    .map(({ html_url, head }) => ({ url: html_url, branch: isOurs(head.repo?.full_name) ? head.ref : undefined }));
}

export const isOpen = async (github: GitHub, pr: Address): Promise<boolean> =>
  (await github.get(pr, `pulls/${pr.number}`, z.object({ state: z.string() }))).state === 'open';

export async function defaultBranch(github: GitHub): Promise<string> {
  const Repository = z.object({ defaultBranchRef: z.object({ name: z.string() }) });
  return (await github.view(Repository, 'repo', 'view', '--json', 'defaultBranchRef')).defaultBranchRef.name;
}
