import { openRepository } from '../../core/git/files/fingerprint';
import { EnvironmentFault } from '../../core/git/setup/checkout';
import { setUpCheckout, updateLockFiles } from '../../core/git/setup/set-up';
import { projectCommands } from '../../core/verify/bind';
import { assertStarted } from '../../core/verify/environment-fault';
import { runChecks, sealedBindings } from '../../core/verify/run-checks';
import { describeRun, detailOf } from '../../core/verify/run-wording';
import { runJob } from '../../core/verify/runner';
import { passedCriteria, setTicks } from '../../core/verify/tick';
import type { Ledger } from '../../ledger/reader/ledger';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { AgentJob } from '../../runtime/agent-job';
import { editsOf, watchEdits } from './edits';

export const testCommandOf = ({ context, assignment }: AgentJob): string | undefined =>
  assignment.agent.settings.test_command ??
  projectCommands(context.ledger).find(({ command }) => /\b(py)?test( \S+)?$/.test(command))?.command;

/** What forge runs to judge a ticket: its checks or, if it has none, the project's tests. */
export function commandsFor(job: AgentJob, ticket: Ticket): string[] {
  const bound = sealedBindings(job.context.ledger, ticket).map(({ command }) => command);
  return bound.length > 0 ? bound : [testCommandOf(job) ?? []].flat();
}

/** Installs what the agent added to a manifest, and builds again. Set-up worked before its edits, so a failure is its own. */
async function installChanges(job: AgentJob, ticket: Ticket, workdir: string): Promise<string[]> {
  const { ledger } = job.context;
  const { own, strays } = await editsOf(ledger, ticket, workdir);
  const [changed, progress] = [[...own, ...strays], { ...job.progress, onRemedy: undefined }];
  try {
    if (worktreeRecord.read(ledger, ticket.id))
      await setUpCheckout(ledger, workdir, { ...progress, changed, touchedFiles: ticket.touchedFiles, isShared: true });
    else await watchEdits(ledger, ticket, workdir, () => updateLockFiles(ledger, changed, progress));
    return [];
  } catch (error) {
    if (!(error instanceof EnvironmentFault)) throw error;
    return [
      `With your changes, the project can no longer be installed or built. Leave harness.yaml alone.\n${error.message}`,
    ];
  }
}

/** A ticket with no bindings has at least the project's own tests on record. */
async function runTests(job: AgentJob, ticket: Ticket, workdir: string): Promise<string[]> {
  const {
    context: { ledger },
    progress,
  } = job;
  const command = testCommandOf(job);
  if (!command) {
    job.context.warn(`${ticket.id} has no bound check, and no test command was found. Set agents.forge.test_command.`);
    return [];
  }
  // Outside git, a ticket's own fingerprint covers other files than these tests do.
  const inGit = (await openRepository({ workdir })) !== undefined;
  const round = String(ticket.round);
  const record = () =>
    ({
      kind: 'command',
      ticket: ticket.id,
      summary: `The project's tests, round ${round}`,
      record: {},
      claim: { round },
    }) as const;
  const run = await runJob(
    ledger,
    { command },
    { ...progress, purpose: 'check', ticket: inGit ? ticket : undefined, workdir, record },
  );
  job.context.say(`Tests ${describeRun(run)}: ${command}`);
  // A project with no test yet can still have its docs fixed.
  return run.exitCode === 0 ? [] : [`The project's tests ${describeRun(run)}: ${command}\n${detailOf(run)}`];
}

async function mayStillChange(ledger: Ledger, ticket: Ticket, workdir: string): Promise<string[]> {
  const { own, strays } = await editsOf(ledger, ticket, workdir);
  return [...ticket.touchedFiles, ...own, ...strays];
}

async function unexplained(ledger: Ledger, ticket: Ticket, workdir: string): Promise<string[]> {
  const { strays } = await editsOf(ledger, ticket, workdir);
  if (strays.length === 0) return [];
  const shared = ' The user works here too: leave any that you did not change as it is, and list it in "not_mine".';
  const ways = `Undo your own change to each, or give its path in "notes" with the reason.${workdir === ledger.workdir ? shared : ''}`;
  return [`These files are outside touched-files: ${strays.join(', ')}. ${ways}`];
}

/** Sets every tick from evidence, or for an unbound criterion from `met`, and returns what is still wrong. */
export async function verifyWork(
  job: AgentJob,
  ticket: Ticket,
  work: { workdir: string; met: number[] },
): Promise<string[]> {
  const {
    context: { ledger },
    progress,
  } = job;
  const uninstallable = await installChanges(job, ticket, work.workdir);
  if (uninstallable.length > 0) return uninstallable;
  job.doing('checks');
  const bound = sealedBindings(ledger, ticket).map(({ ac }) => ac);
  const results = await runChecks(ledger, ticket, progress);
  await assertStarted(ledger, work.workdir, results, {
    ...progress,
    touchedFiles: await mayStillChange(ledger, ticket, work.workdir),
  });
  const failures = results.flatMap((result) => {
    const { ac, command, ok, changedFiles } = result;
    if (!ok) return `The check of AC${ac} ${describeRun(result)}: ${command}\n${detailOf(result)}`;
    return result.fingerprint
      ? []
      : `The check of AC${ac} proves nothing, since it changes ${changedFiles?.join(', ') ?? 'files'}. Have git ignore them.`;
  });
  if (bound.length === 0) failures.push(...(await runTests(job, ticket, work.workdir)));

  const passed = passedCriteria(results);
  const numbers = ticket.criteria.map(({ number }) => number);
  const isMet = (ac: number) =>
    bound.includes(ac) ? passed.includes(ac) : work.met.includes(ac) && (bound.length > 0 || failures.length === 0);
  await setTicks(ledger, ticket.name, numbers.filter(isMet), true);
  await setTicks(
    ledger,
    ticket.name,
    numbers.filter((ac) => !isMet(ac)),
    false,
  );
  const unmet = numbers.filter((ac) => !bound.includes(ac) && !work.met.includes(ac));
  return [
    ...failures,
    ...unmet.map((ac) => `AC${ac} is not met yet. Meet it and list it in "met", or say that you are blocked.`),
    ...(await unexplained(ledger, ticket, work.workdir)),
  ];
}
