import { parseObject } from '../../ledger/text/json';
import type { Ticket } from '../../ledger/tickets/ticket';
import { gh } from '../../system/gh';
import { Git } from '../../system/git';
import { maskSecrets } from '../../system/secrets';
import { baseBranch, recordOnTicket } from '../../workflow/delivery/branches';
import { land } from '../../workflow/delivery/land';
import { settleLandings } from '../../workflow/delivery/landed';
import { Landings } from '../../workflow/delivery/landing';
import { openPullRequest, pushOnce } from '../../workflow/delivery/push';
import { runGate } from '../../workflow/repository-gates';
import { ticketOf } from './packets';
import { type Run, Stop } from './run';

/** The last packet's branch holds them all, so the base moves once. If it has moved meanwhile, the gates run again. */
async function landAll({ ledger, log, profile, session }: Run, git: Git, tickets: Ticket[]): Promise<string> {
  async function checkAlso(workdir: string): Promise<void> {
    for (const gate of profile.harness) {
      const { status, outcome } = await runGate(ledger, gate, log.subject, { ...session.progress, workdir });
      if (status !== 'passed')
        throw new Stop('authority', `The base has moved, and merged with it the ${gate.name} gate ${outcome}.`);
    }
  }
  session.relay(
    await land(ledger, tickets.at(-1)!.name, { ...session.progress, local: true, withStack: true, checkAlso }),
  );
  session.relay(await settleLandings(ledger));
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
