import { baseBranch, recordOnTicket } from '../../core/git/branches/branches';
import { Landings } from '../../core/git/branches/landings';
import { openPullRequest, pushOnce } from '../../core/git/branches/push';
import { recordLandings } from '../../core/git/checkouts/after-landing';
import { land } from '../../core/landing/land';
import { parseObject } from '../../ledger/text/json';
import type { Ticket } from '../../ledger/tickets/ticket';
import { gh } from '../../system/gh';
import { Git } from '../../system/git';
import { maskSecrets } from '../../system/secrets';
import { ticketOf } from '../supervisor/packets';
import { Stop, type SupervisedRun } from '../supervisor/run';

/** The last packet's branch holds them all, so the base moves once. */
async function landAll({ ledger, profile, context }: SupervisedRun, git: Git, tickets: Ticket[]): Promise<string> {
  context.relay(
    await land(ledger, tickets.at(-1)!.name, {
      ...context.progress,
      local: true,
      withStack: true,
      unattended: true,
      gates: profile.harness,
    }),
  );
  context.relay(await recordLandings(ledger));
  const [unlanded] = await new Landings(ledger, git).unlanded(tickets);
  if (unlanded) throw new Stop('authority', `${unlanded.name} has not landed.`);
  return `Landed on ${await baseBranch(ledger, git)}.`;
}

function bodyOf({ log }: SupervisedRun, tickets: Ticket[]): string {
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
async function openAndReadBack(run: SupervisedRun, git: Git, tickets: Ticket[]): Promise<string> {
  const { ledger, log } = run;
  const [last, commit] = [tickets.at(-1)!, log.tip!];
  const branch = last.branch!;
  const refusal = await pushOnce(git, { branch, commit });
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

export async function deliver(run: SupervisedRun): Promise<void> {
  const { ledger, log, profile } = run;
  run.checkpoint('CT2', 'the delivery');
  const tickets = log.donePackets.flatMap((packet) => ticketOf(run, packet) ?? []);
  const delivered = await run.log.once(`deliver@${log.tip}`, () =>
    (profile.delivery === 'pr' ? openAndReadBack : landAll)(run, new Git(ledger.project), tickets),
  );
  run.receipt('delivery', { lane: 'delivery', claim: delivered, ok: true });
  run.note({ delivered });
}
