import { parseObject } from '../../ledger/text/json';
import type { Ticket } from '../../ledger/tickets/ticket';
import { gh } from '../../system/gh';
import { Git } from '../../system/git';
import { maskSecrets } from '../../system/secrets';
import { baseBranch, recordOnTicket } from '../../workflow/delivery/branches';
import { land } from '../../workflow/delivery/land';
import { Landings } from '../../workflow/delivery/landing';
import { openPullRequest, pushCommit } from '../../workflow/delivery/push';
import { ticketOf } from './packets';
import { type Run, Stop } from './run';

async function landAll({ ledger, session }: Run, git: Git, tickets: Ticket[]): Promise<string> {
  for (const { name } of await new Landings(ledger, git).unlanded(tickets))
    session.relay(await land(ledger, name, { ...session.progress, local: true }));
  const [unlanded] = await new Landings(ledger, git).unlanded(tickets);
  if (unlanded) throw new Stop('authority', `${unlanded.name} has not landed.`);
  return `Landed on ${await baseBranch(ledger, git)}.`;
}

function bodyOf({ log }: Run, tickets: Ticket[]): string {
  const gates = log
    .all('receipt')
    .filter(({ lane }) => lane === 'gates')
    .map(({ claim }) => `- ${claim}`);
  const missing = log
    .all('packet')
    .filter(({ state }) => state !== 'done')
    .map(({ proposal }) => `- ${proposal.title}`);
  const sections = { 'What changed': tickets.map(({ title }) => `- ${title}`), Checks: gates, 'Left out': missing };
  return maskSecrets(
    Object.entries(sections)
      .flatMap(([title, items]) => (items.length > 0 ? `## ${title}\n\n${items.join('\n')}\n` : []))
      .join('\n'),
  );
}

/** The last packet's branch holds them all. Each step looks first, so none is done twice after a kill. */
async function openAndReadBack(run: Run, git: Git, tickets: Ticket[]): Promise<string> {
  const { ledger, log } = run;
  const [last, commit] = [tickets.at(-1)!, log.tip!];
  const branch = last.branch!;
  const isPushed = (await git.ask('ls-remote', 'origin', `refs/heads/${branch}`))?.startsWith(commit);
  const refusal = isPushed ? undefined : await pushCommit(git, { branch, commit });
  if (refusal) throw new Stop('authority', `${branch} could not be pushed: ${refusal}`);
  const { pr, failure } = await openPullRequest(ledger, {
    branch,
    base: await baseBranch(ledger, git),
    title: tickets[0]!.title,
    body: bodyOf(run, tickets),
  });
  if (!pr) throw new Stop('authority', `No pull request was opened: ${failure}`);
  await recordOnTicket(ledger, last, 'pr', pr);

  const view = await gh(ledger.project, 'pr', 'view', pr, '--json', 'state,headRefOid');
  const { state, headRefOid } = parseObject(view.stdout) ?? {};
  if (state === 'CLOSED' || headRefOid !== commit)
    throw new Stop('authority', `${pr} does not read back as open at ${commit.slice(0, 12)}. ${view.failure}`);
  return `The pull request is ${pr}`;
}

export async function deliver(run: Run): Promise<void> {
  const { ledger, log, profile } = run;
  run.checkpoint('CT2', 'the delivery');
  const tickets = log.donePackets.flatMap((packet) => ticketOf(run, packet) ?? []);
  const delivered = await run.once(`deliver@${log.tip}`, () =>
    (profile.delivery === 'pr' ? openAndReadBack : landAll)(run, new Git(ledger.project), tickets),
  );
  run.receipt('delivery', { lane: 'delivery', claim: delivered, ok: true });
  run.note({ delivered });
}
