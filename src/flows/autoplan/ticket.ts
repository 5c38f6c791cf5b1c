/** The agreed plan becomes a sealed ticket, on a branch of its own. */
import { recordBranchOrigin, typeAndSubjectOf } from '../../core/git/branches/branches';
import { freeName } from '../../core/git/branches/create-branch';
import { uncommittedFiles } from '../../core/git/files/parking';
import { seal } from '../../core/lifecycle/seal';
import { issueFields } from '../../core/tickets/issue-fields';
import type { Issue } from '../../features/github/issues';
import { plainSlug } from '../../features/goals/goals';
import { autoplanRecord } from '../../ledger/records/autoplan';
import { writeScalar } from '../../ledger/text/scalar';
import { compactTimestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { fingerprintCode } from '../../runtime/code-watch';
import { Git } from '../../system/git';
import { privateCommit } from '../../system/trees';
import { proposeOnCanvas, ticketsFromCanvas } from '../plan/on-canvas';
import { writeDrafts } from '../plan/proposals';
import { addPackets, ticketOf } from '../supervisor/packets';
import { Stop, type SupervisedRun } from '../supervisor/run';
import type { Agreed } from './consensus';
import { withSeenChecks } from './unseen-checks';

export const PACKET = 'issue';
const SLUG_WORDS = 6;

export function ticketOfRun(run: SupervisedRun): Ticket {
  const ticket = ticketOf(run, run.log.get('packet', PACKET)!);
  if (!ticket)
    throw new Stop(
      'authority',
      'Its ticket was dropped. "ct2 drop --undo" brings it back, and "ct2 auto stop" ends this run.',
    );
  return ticket;
}

async function draft(run: SupervisedRun, issue: Issue, agreed: Agreed): Promise<void> {
  const { ledger, log, profile } = run;
  const isBug = issue.labels.some((label) => /\bbug\b/i.test(label));
  const [type, { subject }] = [isBug ? 'fix' : 'feat', typeAndSubjectOf(agreed.ticket.title)];
  const slug = plainSlug(typeAndSubjectOf(issue.title).subject, 'work').split('-').slice(0, SLUG_WORDS).join('-');
  const branch = await freeName(new Git(ledger.project), `${type}/${issue.number}-${slug}`);
  const planned = {
    ...agreed.ticket,
    key: PACKET,
    title: isBug ? `fix: ${subject}` : agreed.ticket.title,
    depends_on: [],
  };
  // A canvas shows every check.
  const proposal = profile.issue!.interactive ? planned : await withSeenChecks(run, planned);
  const fields = { ...issueFields(issue, 'adopted'), branch: writeScalar(branch) };
  const { name } = (await writeDrafts(ledger, log.id, [proposal], fields)).get(PACKET)!;
  run.route('branch', branch, isBug ? 'The issue is labelled as a bug.' : 'The issue is not labelled as a bug.');
  addPackets(run, [{ proposal, kind: isBug ? 'bug' : 'task', mode: 'blocking', ticket: name }]);
}

async function sealOnCanvas(run: SupervisedRun): Promise<void> {
  const { ledger, log, context, person } = run;
  const { proposal } = log.get('packet', PACKET)!;
  run.checkpoint('you', 'the plan, on the Helm Canvas');
  await ticketsFromCanvas(
    context,
    person,
    await run.log.once('canvas', () => proposeOnCanvas(ledger, '', [proposal], ticketOfRun(run))),
  );
  const { state, id } = ticketOfRun(run);
  if (state === 'draft') throw new Stop('authority', `${id} is still a draft. Seal it if you agree with it.`);
}

/** Forge works in a worktree and leaves these files alone. The backup is for whatever else may happen. */
async function backUp({ ledger }: SupervisedRun, git: Git, number: number): Promise<string | undefined> {
  if ((await uncommittedFiles(git)).length === 0) return undefined;
  const { fingerprint } = await fingerprintCode(ledger, ledger.workdir);
  const name = `backup/issue-${number}-${compactTimestamp(Date.now())}`;
  await git.run('branch', '--no-track', name, await privateCommit(git, fingerprint, ['HEAD'], 'Uncommitted work'));
  return `Your uncommitted work is as it was, and is also saved in the local branch ${name}. "git restore --overlay --source=${name} :/" brings it back.`;
}

export async function ensureTicket(
  run: SupervisedRun,
  issue: Issue,
  agreed: Agreed,
  base: { name: string; commit: string; isDefault: boolean },
) {
  const { ledger, log } = run;
  if (!log.get('packet', PACKET)) await draft(run, issue, agreed);
  const { id, name, state } = ticketOfRun(run);
  if (!autoplanRecord.read(ledger, id))
    autoplanRecord.write(ledger, id, {
      base: base.name,
      closes: agreed.live.length === 0 && base.isDefault,
      held_for: issue.number,
    });
  if (state === 'draft') await (run.profile.issue!.interactive ? sealOnCanvas(run) : seal(ledger, name));

  const git = new Git(ledger.workdir);
  const backup = await run.log.once('backup', () => backUp(run, git, issue.number));
  if (backup) run.route('backup', 'A backup', backup);
  await run.log.once('branch', async () => {
    const ticket = ticketOfRun(run);
    const branch = ticket.branch ?? '';
    if (!(await git.isBranchName(branch)))
      throw new Stop('authority', `${id} names no valid branch. Set one in its "branch" field.`);
    recordBranchOrigin(ledger, ticket, branch, 'started');
    if (!(await git.localBranch(branch)))
      await git.run('branch', '--no-track', branch, (await git.remoteBranch(base.name)) ?? base.commit);
  });
}
