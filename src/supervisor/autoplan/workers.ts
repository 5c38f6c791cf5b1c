/** One worker for each package, each in a checkout of its own. Only a worker's own files are taken from it. */
import * as z from 'zod/mini';
import brief from '../../../spec/steps/build.md';
import { recordFanout } from '../../ledger/records/telemetry';
import { listSome } from '../../ledger/text/lines';
import { Git } from '../../system/git';
import { privateCommit } from '../../system/trees';
import { commitAll } from '../../workflow/checkout/commit';
import { takeFiles } from '../../workflow/checkout/guard';
import { withScratchCheckout } from '../../workflow/checkout/scratch';
import { commitMessageFor } from '../../workflow/delivery/commit-message';
import { pin } from '../../workflow/proof/pins';
import { sealedBindings } from '../../workflow/proof/run-checks';
import { touchedBy } from '../../workflow/tickets/touched-files';
import type { Run } from '../auto/run';
import { lookAtCode } from '../code-watch';
import type { Job } from '../forge/build';
import { noteProgress } from '../forge/progress';
import { prompt, quoted } from '../prompt';
import { allSettled, Shift } from '../shift';
import type { Size } from './sizing';

const Share = z.object({ summary: z.string(), met: z.array(z.int()) });

async function work(run: Run, lead: Shift, { ticket, briefing }: Job, start: string, seat: number, files: string[]) {
  const { ledger, session } = run;
  const post = { ...lead.post, seat };
  const started = Date.now();
  return Shift.work(session, post, (shift) =>
    withScratchCheckout(ledger, start, shift.progress, async (cwd) => {
      const before = await lookAtCode(ledger, cwd);
      const answer = await shift.ask({
        name: 'build',
        cwd,
        prompt: prompt(
          brief,
          'Others build the rest of this ticket. Only a change to your own files is taken.',
          quoted('Your own files', files.join('\n')),
          briefing,
        ),
        answer: Share,
        mayBuildWith: sealedBindings(ledger, ticket).map(({ command }) => command),
      });
      const { fingerprint, changed } = await lookAtCode(ledger, cwd, before.fingerprint);
      const git = new Git(ledger.project);
      const commit = await privateCommit(git, fingerprint, [start], `The work of worker ${seat}`);
      await pin(git, ticket.id, `worker-${seat}`, commit);
      const own = changed.filter(touchedBy(files));
      const others = changed.filter((file) => !own.includes(file));
      if (others.length > 0)
        session.warn(
          `Worker ${seat} also changed ${listSome(others)}. That is left out, and kept in ${commit.slice(0, 12)}.`,
        );
      return { ...answer, commit, own, ms: Date.now() - started };
    }),
  );
}

/** Leaves a commit for each package on the ticket's branch. Forge then checks the whole, and mends what does not fit. */
export async function buildWithWorkers(run: Run, lead: Shift, job: Job, { shares }: Size): Promise<void> {
  const { ledger, log } = run;
  const { ticket, workdir } = job;
  const git = new Git(workdir);
  const start = await run.once('workers-from', () => git.run('rev-parse', 'HEAD'));
  const workers = Object.entries(shares).map(
    ([name, files], at) =>
      () =>
        run.once(`worker:${name}`, () => work(run, lead, job, start, at + 1, files)),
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
    for (const warning of await takeFiles(git, commit, own)) run.session.warn(warning);
    await commitAll(git, commitMessageFor(ledger, ticket, summary), own);
  }
  const { fingerprint } = await lookAtCode(ledger, workdir);
  noteProgress(ledger, ticket, { built: { fingerprint, summary: '', met: results.flatMap(({ met }) => met) } });
}
