/** What forge asks of work that passes its checks, before it submits: the gates, and then the trials. */
import { withWorkingFiles } from '../../core/git/files/fingerprint';
import { compareWithBase } from '../../core/verify/clean-runs';
import { announcedGates, configuredGates, gatesOf } from '../../core/verify/repository-gates';
import { checksOf } from '../../core/verify/run-checks';
import { describeRun, detailOf } from '../../core/verify/run-wording';
import { runJobs } from '../../core/verify/runner';
import { emptyLinkProblems, snapshotOf } from '../../core/verify/snapshot';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { cannotFail } from '../../core/verify/trials/shell';
import { runTrials } from '../../core/verify/trials/trials';
import { describeWork } from '../../core/verify/work';
import type { Submission } from '../../ledger/records/submission';
import { Ticket } from '../../ledger/tickets/ticket';
import { AgentJob } from '../../runtime/agent-job';
import { noteProgress, progressOf } from './progress';

async function brokenGates(job: AgentJob, snapshot: Submission, ticket: Ticket, workdir: string): Promise<string[]> {
  const { context, progress } = job;
  const [{ ledger }, { commit, base }] = [context, snapshot];
  const options = { ...announcedGates(progress), purpose: 'gate', ticket } as const;
  // Outside git there is no base to tell whose failure it is, so only gates that were asked for count.
  const { broken, failingBefore } = commit
    ? await compareWithBase(ledger, { commit, base }, gatesOf(ledger), options)
    : {
        broken: (await runJobs(ledger, configuredGates(ledger), { ...options, workdir })).filter(({ ok }) => !ok),
        failingBefore: [],
      };
  for (const { name, command } of failingBefore)
    context.warn(`The ${name} gate fails without ${ticket.id} too, so it holds nothing back: ${command}`);
  return broken.map((run) => `The repository's ${run.name} gate ${describeRun(run)}: ${run.command}\n${detailOf(run)}`);
}

export const HEARD_ONCE = `The checks pass, but the doubts below would go to the reviewers. If a test that fails without your change is missing, write it. If you weakened a test or a script, undo that. If all is as the ticket wants, change nothing, and say why in "notes". You are told this once.`;

/** Returns what is still wrong. The builder hears of doubts once, and only while it has a call left. */
export async function vetWork(job: AgentJob, ticket: Ticket, workdir: string): Promise<string[]> {
  const { ledger } = job.context;
  const work = await withWorkingFiles(ledger, ticket, { keep: true }, (files) => describeWork(ledger, ticket, files));
  const snapshot = await snapshotOf(ledger, ticket, work);
  const links = await emptyLinkProblems(ledger, ticket, snapshot);
  if (links.length > 0) return links.map(({ message }) => message);
  const broken = await brokenGates(job, snapshot, ticket, workdir);
  if (broken.length > 0 || progressOf(ledger, ticket).heard_doubts || !job.hasCallsLeft) return broken;
  job.doing('trials');
  const { doubts = [] } = (await runTrials(ledger, ticket, snapshot, job.progress)) ?? {};
  // No test that the builder writes can make a sealed check fail if that cannot.
  if (doubts.length === 0 || checksOf(ledger, ticket).every(({ command }) => cannotFail(command))) return [];
  noteProgress(ledger, ticket, { heard_doubts: true });
  return [HEARD_ONCE, ...doubts.map(describeDoubt)];
}
