/** Keeps a ticket's issue in step with it. Nothing flows the other way. */
import * as z from 'zod/mini';
import { isPrivate, issueFields, issueNumberOf } from '../../core/tickets/issue-fields';
import { replaceFile } from '../../ledger/store/disk';
import { withLedgerLock } from '../../ledger/store/lock';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { timestamp } from '../../ledger/text/stamps';
import { openTicket } from '../../ledger/tickets/catalog';
import { type Address, addressAt, type Repository } from '../../system/gh';
import { maskSecrets } from '../../system/secrets';
import { GitHubFailure } from './client';
import { mirrorsIssues } from './consent';
import { relabel } from './labels';
import { clearPending, type MirrorRequest, type Owed, owedWith, queue } from './pending';
import { noteMirrored } from './posted';
import { type GitHubContext, keptPrivate, outcome, type Publication } from './pull-request';
import { splitAtBlock, statusBlock } from './status-block';
import { blocks, bodyOf, digestOf, fitted, hasMarker, marker, publicText } from './text';

const Issue = z.object({
  number: z.number(),
  html_url: z.string(),
  body: z.nullish(z.string()),
  state: z.string(),
  labels: z.array(z.object({ name: z.string() })),
  pull_request: z.optional(z.unknown()),
});
type Issue = z.infer<typeof Issue>;

/** GitHub takes 256, and a cut adds a few. */
const MAX_TITLE_LENGTH = 240;
/** Our clock and GitHub's may disagree. */
const CLOCK_SLACK_MS = 3_600_000;

/** Changes whenever the issue would have to. */
export const mirrorDigest = ({ ledger, ticket }: GitHubContext): string =>
  digestOf(statusBlock(ledger, ticket), ledger.config.issueLabelPrefix);

async function createIssue(
  { ledger, ticket, github }: GitHubContext,
  repository: Repository,
  owed: Owed,
): Promise<Issue> {
  const origin = marker(`issue: ${digestOf(ticket.id, ticket.front.text('created'))}`);
  const since = owed.attempted && timestamp(owed.attempted - CLOCK_SLACK_MS);
  const recent = since ? await github.list(repository, `issues?state=all&since=${since}`, Issue) : [];
  let issue = recent.find(({ body }) => hasMarker(body ?? '', origin));
  if (!issue) {
    // Noted first: if the answer is lost or we are killed, the next try looks for the issue before it makes one.
    owed.attempted ??= Date.now();
    queue(ledger, ticket, owed, 'creating');
    const body = blocks(statusBlock(ledger, ticket), origin, publicText(ledger.config, bodyOf(ticket)));
    issue = await github.create(repository, 'issues', { title: fitted(ticket.title, MAX_TITLE_LENGTH), body }, Issue);
  }

  const address = addressAt(issue.html_url, 'issues');
  if (!address) throw new GitHubFailure(`GitHub named the new issue ${issue.html_url}, which is no issue's address.`);
  await withLedgerLock(ledger, () => {
    const { path, text } = openTicket(ledger, ticket.name);
    replaceFile(ledger, path, setFields(text, issueFields(address, 'created')), text);
  });
  return issue;
}

async function update(context: GitHubContext, owed: Owed): Promise<Address> {
  const { ledger, ticket, github } = context;
  const number = issueNumberOf(ticket);
  const repository = addressAt(ticket.front.text('issue-url'), 'issues') ?? (await github.repository());
  const issue = await (number
    ? github.get(repository, `issues/${number}`, Issue)
    : createIssue(context, repository, owed));
  if (issue.pull_request) throw new GitHubFailure(`#${number} is a pull request. Correct "issue" in ${ticket.name}.`);
  // A transferred issue has another number, in another repository.
  const address = addressAt(issue.html_url, 'issues') ?? { ...repository, number: issue.number, url: issue.html_url };

  const [before, shown, after] = splitAtBlock(issue.body ?? '');
  const block = statusBlock(ledger, ticket);
  if (shown.replaceAll('\r', '') !== maskSecrets(block)) await github.editIssueBody(address, [before, block, after]);
  for (const text of [...owed.comments]) {
    const mark = marker(`comment: ${digestOf(text, ticket.sealed, ticket.round)}`);
    await github.commentOnce(address, blocks(mark, fitted(text)), (body) => hasMarker(body, mark));
    owed.comments.shift();
  }
  if (owed.close && issue.state === 'open')
    await github.send(address, 'PATCH', `issues/${address.number}`, { state: 'closed' });
  // Last, since an account that may edit its own issue may still not label it.
  await relabel(
    context,
    address,
    issue.labels.map(({ name }) => name),
  );
  return address;
}

function failSoft({ ledger, ticket }: GitHubContext, owed: Owed, error: string): Publication {
  const mode = ledger.config.issueFallback;
  const isSkipped = mode === 'skip';
  if (!isSkipped) queue(ledger, ticket, owed, 'gh-failure', error);
  // Even a dropped request leaves its attempt on record, or asking again could make a second issue.
  else if (owed.attempted) queue(ledger, ticket, { ...owed, create: false, close: false, comments: [] }, 'gh-failure');
  const next = isSkipped ? '' : `, and "ct2 issue-mirror ${ticket.id}" tries again`;
  const warnings = [`The issue of ${ticket.id} is not up to date${next}: ${error}`];
  return { ...outcome(ticket, isSkipped ? 'skipped' : 'queued'), ok: mode !== 'fail', error, warnings };
}

export async function mirrorIssue(
  context: GitHubContext,
  request: MirrorRequest,
): Promise<Publication & { issue?: string }> {
  const { ledger, ticket } = context;
  if (!mirrorsIssues(ledger.config))
    return outcome(
      ticket,
      'disabled',
      'Nothing was done. In github_integration, set enabled and leave issue_mirror on.',
    );
  if (isPrivate(ticket)) return keptPrivate(ticket);

  const owed = owedWith(ledger, ticket, request);
  if (!issueNumberOf(ticket)) {
    if (owed.create && !ledger.config.issueOnSeal)
      return outcome(ticket, 'create-disabled', 'No issue was made, since issue_create_on_seal is off.');
    if (!owed.create) {
      queue(ledger, ticket, owed, 'missing-issue');
      return outcome(
        ticket,
        'queued',
        `${ticket.name} has no issue. "ct2 issue-mirror ${ticket.id} --create" makes one.`,
      );
    }
  }
  try {
    const digest = mirrorDigest(context);
    const { number, url } = await update(context, owed);
    clearPending(ledger, ticket);
    noteMirrored(ledger, ticket, digest);
    return { ...outcome(ticket, 'mirrored', `${url} is up to date.`), issue: String(number) };
  } catch (error) {
    if (!(error instanceof GitHubFailure)) throw error;
    return failSoft(context, owed, error.message);
  }
}
