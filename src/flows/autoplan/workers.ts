/** One worker for each package, each in a checkout of its own. Only a worker's own files are taken from it. */
import * as z from 'zod/mini';
import brief from '../../../spec/steps/build.md';
import { commitMessages } from '../../core/git/branches/commit-message';
import { withCleanCheckout } from '../../core/git/checkouts/clean-checkout';
import { takeFiles } from '../../core/git/files/guard';
import { pin } from '../../core/git/files/pins';
import { touchedBy } from '../../core/tickets/touched-files';
import { gatesOf } from '../../core/verify/repository-gates';
import { sealedBindings } from '../../core/verify/run-checks';
import { recordFanout } from '../../ledger/records/telemetry';
import { listSome } from '../../ledger/text/lines';
import { AgentJob, allSettled } from '../../runtime/agent-job';
import { projectScripts } from '../../runtime/allowed-commands';
import { fingerprintCode } from '../../runtime/code-watch';
import { prompt, quoted } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { privateCommit } from '../../system/trees';
import type { BuildTask } from '../build/build';
import { commitWork } from '../build/commit';
import { noteProgress } from '../build/progress';
import type { SupervisedRun } from '../supervisor/run';
import type { Size } from './sizing';

const Share = z.object({ summary: z.string(), met: z.array(z.int()) });

async function work(
  run: SupervisedRun,
  lead: AgentJob,
  { ticket, briefing }: BuildTask,
  start: string,
  seat: number,
  files: string[],
) {
  const { ledger, context } = run;
  const assignment = { ...lead.assignment, seat };
  const started = Date.now();
  return AgentJob.work(context, assignment, (job) =>
    withCleanCheckout(ledger, start, { ...job.progress, purpose: 'write' }, async (cwd) => {
      const before = await fingerprintCode(ledger, cwd);
      const answer = await job.ask({
        name: 'build',
        cwd,
        prompt: prompt(
          brief,
          'Others build the rest of this ticket. Only a change to your own files is taken.',
          quoted('Your own files', files.join('\n')),
          briefing,
        ),
        answer: Share,
        mayBuildWith: [
          ...[...sealedBindings(ledger, ticket), ...gatesOf(ledger)].map(({ command }) => command),
          ...projectScripts(ledger),
        ],
      });
      const { fingerprint, changed } = await fingerprintCode(ledger, cwd, before.fingerprint);
      const git = new Git(ledger.project);
      const commit = await privateCommit(git, fingerprint, [start], `The work of worker ${seat}`);
      await pin(git, ticket.id, `worker-${seat}`, commit);
      const own = changed.filter(touchedBy(files));
      const others = changed.filter((file) => !own.includes(file));
      if (others.length > 0)
        context.warn(
          `Worker ${seat} also changed ${listSome(others)}. That is left out, and kept in ${commit.slice(0, 12)}.`,
        );
      return { ...answer, commit, own, ms: Date.now() - started };
    }),
  );
}

/** Leaves a commit for each package on the ticket's branch. Forge then checks the whole, and fixes what does not fit. */
export async function buildWithWorkers(
  run: SupervisedRun,
  lead: AgentJob,
  task: BuildTask,
  { shares }: Size,
): Promise<void> {
  const { ledger, log } = run;
  const { ticket, workdir } = task;
  const git = new Git(workdir);
  const start = await run.log.once('workers-from', () => git.run('rev-parse', 'HEAD'));
  const workers = Object.entries(shares).map(
    ([name, files], at) =>
      () =>
        run.log.once(`worker:${name}`, () => work(run, lead, task, start, at + 1, files)),
  );
  const started = Date.now();
  const results = log.run.inParallel ? await allSettled(workers.map((worker) => worker())) : [];
  for (const worker of log.run.inParallel ? [] : workers) results.push(await worker());
  if (log.run.inParallel) {
    const times = { wall_ms: Date.now() - started, agent_ms_total: results.reduce((sum, { ms }) => sum + ms, 0) };
    recordFanout(ledger, ticket.id, {
      fanout_width: workers.length,
      agent_count: workers.length,
      source_directive: '--parallel',
      ...times,
    });
  }

  for (const { commit, own, summary } of results.filter(({ own }) => own.length > 0)) {
    for (const warning of await takeFiles(git, commit, own)) run.context.warn(warning);
    await commitWork(lead, git, ticket, await commitMessages(ledger, git, ticket, summary), own);
  }
  const { fingerprint } = await fingerprintCode(ledger, workdir);
  noteProgress(ledger, ticket, { built: { fingerprint, summary: '', met: results.flatMap(({ met }) => met) } });
}
