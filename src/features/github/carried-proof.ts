/** The record that a pull request carries, and the change that it has to be about. */

import * as z from 'zod/mini';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { hashSchema } from '../../ledger/records/submission';
import { parseObject } from '../../ledger/text/json';
import { addressAt } from '../../system/gh';
import { Git } from '../../system/git';
import type { Place } from '../proof/change';
import { GitHub } from './client';
import { refuseAs } from './issues';
import { readPull, recordIn } from './proof-block';

const Event = z.object({ pull_request: z.object({ html_url: z.string(), head: z.object({ sha: hashSchema() }) }) });
const MAX_EVENT_BYTES = 32 * 1024 * 1024;

/** Without a `url`, the pull request is that of the GitHub Actions event. `text` is absent if it carries no record. */
export async function carriedProof(folder: string, url?: string): Promise<Place & { text?: string }> {
  const file = url === undefined ? process.env.GITHUB_EVENT_PATH : undefined;
  const event = file
    ? Event.safeParse(parseObject(new Ledger(folder).read(file, MAX_EVENT_BYTES))).data?.pull_request
    : undefined;
  const pr = addressAt(url ?? event?.html_url, 'pull');
  if (!pr)
    throw new Refusal(
      'usage',
      'Give the address of a pull request after --pull-request. Only a pull_request event of GitHub Actions can do without.',
    );
  // The event has the description as it was then, and the record arrives after the push.
  const { body, base, head } = await readPull(new GitHub(folder), pr).catch(refuseAs(`${pr.url} could not be read`));
  const remote = await new Git(folder).remote();
  return {
    text: recordIn(body ?? ''),
    commit: event?.head.sha ?? head.sha,
    bases: [`refs/remotes/${remote}/${base.ref}`, base.sha],
  };
}
