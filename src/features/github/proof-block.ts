/** The part of a pull request's description that shows a ticket's proof, and carries its record. */

import * as z from 'zod/mini';
import { Refusal } from '../../ledger/model/problem';
import { readSubmission } from '../../ledger/records/submission';
import type { Address } from '../../system/gh';
import { exportProof } from '../proof/export';
import type { Statement } from '../proof/statement';
import { asMarkdown } from '../proof/wording';
import { GitHub, GitHubFailure } from './client';
import { notePosted, postKey } from './posted';
import { outcome, type GitHubContext, type Publication } from './pull-request';
import { blockMarkers, splitAtBlock } from './status-block';
import { digestOf } from './text';

/** GitHub's limit for a description. */
const MAX_BODY_LENGTH = 65_536;
const NAME = 'proof';

const Pull = z.object({
  body: z.nullish(z.string()),
  base: z.object({ ref: z.string(), sha: z.string() }),
  head: z.object({ sha: z.string() }),
});

export const readPull = (github: GitHub, pr: Address) => github.get(pr, `pulls/${pr.number}`, Pull);

function proofBlock(statement: Statement): string {
  const [begin, end] = blockMarkers(NAME);
  // With these escaped, no text in the record can end its fence or pass for a marker.
  const json = JSON.stringify(statement).replace(/[`<]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  const record = `<details><summary>The record, for checking this again</summary>\n\n\`\`\`json\n${json}\n\`\`\`\n\n</details>`;
  return [begin, asMarkdown(statement.predicate), record, end].join('\n\n');
}

export const recordIn = (body: string): string | undefined =>
  /^```json\r?\n(.*?)\r?\n```/ms.exec(splitAtBlock(body, NAME)[1])?.[1];

/** What the block depends on, so that an unchanged ticket costs no call. */
export const proofKey = ({ ledger, ticket }: GitHubContext): string =>
  postKey(ticket, ticket.round, `proof ${digestOf(ticket.state, readSubmission(ledger, ticket.id, ticket.round))}`);

export async function postProof(context: GitHubContext, pr: Address): Promise<Publication> {
  const { ledger, ticket, github } = context;
  const failed = (reason: string): Publication => ({
    ...outcome(ticket, 'failed'),
    error: reason,
    warnings: [`The proof of ${ticket.id} was not posted: ${reason}`],
  });
  try {
    const block = proofBlock(await exportProof(ledger, ticket));
    const body = (await readPull(github, pr)).body ?? '';
    const [before, old, after] = splitAtBlock(body, NAME);
    const parts: [string, string, string] = old
      ? [before, block, after]
      : [body && `${body.trimEnd()}\n\n`, block, '\n'];
    if (parts.join('').length > MAX_BODY_LENGTH)
      return failed(`it is too long for a description. "ct2 proof export ${ticket.id}" writes it to a file.`);
    if (old !== block) await github.editIssueBody(pr, parts);
    notePosted(ledger, ticket, proofKey(context));
    return outcome(ticket, old === block ? 'already-present' : 'published', `Posted its proof to ${pr.url}.`);
  } catch (error) {
    if (error instanceof GitHubFailure || error instanceof Refusal) return failed(error.message);
    throw error;
  }
}
