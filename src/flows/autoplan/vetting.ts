/** All that must hold before a push. */
import * as z from 'zod/mini';
import docsBrief from '../../../spec/steps/docs-check.md';
import qaBrief from '../../../spec/steps/qa.md';
import securityBrief from '../../../spec/steps/security-review.md';
import validateBrief from '../../../spec/steps/validate.md';
import { hasClosingKeyword } from '../../core/git/branches/closing-keywords';
import { withCleanCheckout } from '../../core/git/checkouts/clean-checkout';
import { touchedBy } from '../../core/tickets/touched-files';
import { configBlock, type GateResult, runGate } from '../../core/verify/repository-gates';
import { sealedBindings } from '../../core/verify/run-checks';
import { amendAutoplan, autoplanRecord } from '../../ledger/records/autoplan';
import { listSome } from '../../ledger/text/lines';
import { prompt, quoted, ticketText } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { decide } from '../supervisor/decisions';
import { loweredGates } from '../supervisor/gate-scripts';
import { changedByRun } from '../supervisor/packets';
import type { WorkFault } from '../supervisor/proof';
import { reviewFinally, shown, type Subject } from '../supervisor/review';
import { Stop, type SupervisedRun } from '../supervisor/run';
import { build, type WorkPlan } from './building';
import { riskyAmong } from './sizing';
import { ticketOfRun } from './ticket';

const MOST_MENDS = 2;
const USUAL_DOCS = ['**/*.{md,mdx,rst,adoc}'];
export const [BREAK_IT, UNDO_IT] = ['Accept the breaking change', 'Have it undone'];

const Overclaims = z.object({
  overclaims: z.array(z.object({ file: z.string(), claim: z.string(), why: z.string() })),
});
const Grades = z.object({ grades: z.array(z.object({ ac: z.int(), pass: z.boolean(), evidence: z.string() })) });

export interface Vetted {
  tip: string;
  gates: GateResult[];
  /** What the reviews found and their cycles did not settle. */
  unsettled: WorkFault[];
}

/** Never from the log: a push rests on output of this very command. */
async function runGates(run: SupervisedRun, tip: string): Promise<GateResult[]> {
  const { ledger, log, profile, context } = run;
  if (profile.harness.length === 0) {
    log.set('waiver', 'gates', { reason: 'The repository has no gate.' });
    return [];
  }
  run.checkpoint('the repository', 'every gate, on a fresh checkout');
  const results: GateResult[] = [];
  await withCleanCheckout(ledger, tip, context.progress, async (workdir) => {
    for (const gate of profile.harness)
      results.push(await runGate(ledger, gate, log.subject, { ...context.progress, workdir }));
  });
  for (const { name, command, status, outcome, evidence } of results)
    run.receipt(`gate:${name}`, {
      lane: 'gates',
      claim: `The ${name} gate passes.`,
      ok: status === 'passed',
      evidence,
      detail: `${command} ${outcome}`,
    });
  const { id } = ticketOfRun(run);
  const gates = Object.fromEntries(results.map(({ name, status }) => [name, status]));
  amendAutoplan(ledger, id, { gates });
  return results;
}

async function brokenContracts(run: SupervisedRun, changed: string[]): Promise<WorkFault[]> {
  const faults: WorkFault[] = [];
  for (const file of changed.filter(touchedBy(configBlock(run.ledger, 'autoplan').frozen ?? []))) {
    const blob = (await new Git(run.ledger.project).resolve(`${run.log.tip}:./${file}`)) ?? '';
    const question = `${file} is a frozen contract, and the work changes it. "git diff ${run.log.base!.slice(0, 12)} ${ticketOfRun(run).branch} -- ${file}" shows how.`;
    if (
      (await decide(run, `frozen:${blob}:${file}`, { question, options: [BREAK_IT, UNDO_IT], irreversible: true })) !==
      BREAK_IT
    )
      faults.push({ text: `${file} is a frozen contract.`, detail: 'Put it back as it is on the base branch.' });
  }
  return faults;
}

async function overclaims(
  run: SupervisedRun,
  { agreed }: WorkPlan,
  subject: Subject,
  changed: string[],
): Promise<WorkFault[]> {
  const docs = changed.filter(touchedBy(configBlock(run.ledger, 'autoplan').docs ?? USUAL_DOCS));
  if (docs.length === 0) return [];
  const commands = [...run.profile.harness, ...sealedBindings(run.ledger, ticketOfRun(run))].map(
    ({ command }) => command,
  );
  const facts = [
    ...quoted('The docs', docs.join('\n')),
    ...quoted('What has passed', commands.join('\n')),
    ...quoted('What nobody has verified', agreed.live.join('\n')),
  ];
  const question = {
    name: 'docs-check',
    prompt: prompt(docsBrief, facts, await shown(run, subject)),
    answer: Overclaims,
  };
  const answer = await run.ask(`docs-check@${subject.tip}`, question, { commit: subject.tip });
  const faults = answer.overclaims.map(({ file, claim, why }) => ({
    text: `${file} claims more than was verified: ${claim}`,
    detail: why,
  }));
  const detail = faults.map(({ text }) => text).join(' ') || listSome(docs);
  run.receipt('docs', {
    lane: 'gates',
    claim: 'The docs claim no more than was verified.',
    ok: faults.length === 0,
    detail,
  });
  return faults;
}

async function validate(run: SupervisedRun, subject: Subject): Promise<WorkFault[]> {
  const { criteria } = ticketOfRun(run);
  const question = {
    name: 'validate',
    prompt: prompt(validateBrief, await shown(run, subject)),
    answer: Grades,
    faultsOf: ({ grades }: z.infer<typeof Grades>) =>
      criteria.flatMap(({ number }) => (grades.some(({ ac }) => ac === number) ? [] : `AC${number} has no grade.`)),
  };
  const { grades } = await run.ask(`validate@${subject.tip}`, question, { commit: subject.tip });
  return grades.flatMap(({ ac, pass, evidence }) => (pass ? [] : { text: `AC${ac} is not met.`, detail: evidence }));
}

async function review(
  run: SupervisedRun,
  { size }: WorkPlan,
  subject: Subject,
  changed: string[],
): Promise<WorkFault[]> {
  const isRisky = size.isRisky || riskyAmong(configBlock(run.ledger, 'autoplan'), changed).length > 0;
  // After the first push the lenses review, and neither is a security review.
  const isRework = ticketOfRun(run).round > 0;
  const isStaged = !isRework && size.route === 'plan, build, QA and validate';
  run.route(
    'security',
    isRisky ? 'A security review' : 'No security review',
    isRisky ? 'A path or a label is risky.' : 'No path or label is risky.',
  );
  return [
    ...(isStaged
      ? [...(await reviewFinally(run, subject, { name: 'qa', brief: qaBrief })), ...(await validate(run, subject))]
      : []),
    ...(isRework ? [] : await reviewFinally(run, subject)),
    ...(isRisky ? await reviewFinally(run, subject, { name: 'security-review', brief: securityBrief }) : []),
  ];
}

/** Our own commits have none. One by an agent or a person may. */
async function assertNoClosingKeyword(run: SupervisedRun, tip: string): Promise<void> {
  const { id, branch } = ticketOfRun(run);
  const own =
    autoplanRecord.read(run.ledger, id)?.closes && new RegExp(`(?<![\\w/])#${run.profile.issue!.number}\\b`, 'g');
  const commits = await new Git(run.ledger.project).paths(
    'log',
    '-z',
    '--format=%h %B',
    `${run.log.base}..${tip}`,
    '--',
  );
  const closing = commits
    .filter((commit) => hasClosingKeyword(own ? commit.replace(own, '') : commit))
    .map((commit) => commit.split(' ')[0]!);
  if (closing.length > 0)
    throw new Stop(
      'authority',
      `The message of ${listSome(closing)} on ${branch} would close an issue that this does not settle, so nothing was pushed. Reword it.`,
    );
}

/** Builds, and fixes what the gates and reviews find. A red gate never gets past it. */
export async function buildAndVet(run: SupervisedRun, workPlan: WorkPlan): Promise<Vetted> {
  const { ledger, log, profile } = run;
  const git = new Git(ledger.project);
  for (let [faults, mends]: [WorkFault[], number] = [[], 0]; ;) {
    const tip = await build(run, workPlan, faults);
    run.note({ tip, base: await git.run('merge-base', tip, `refs/remotes/${await git.remote()}/${workPlan.base}`) });
    const [ticket, changed, round] = [ticketOfRun(run), await changedByRun(run), log.run.round ?? 1];
    if (changed.length === 0) throw new Stop('authority', `Forge changed nothing, so there is nothing to push.`);
    const subject = { tip, round, source: ticketText(ticket) };
    const contracts = [...(await brokenContracts(run, changed)), ...(await loweredGates(run))];
    const gates = contracts.length > 0 ? [] : await runGates(run, tip);
    const red = gates.flatMap(({ name, command, status, outcome, output }) =>
      status === 'passed' ? [] : { text: `The ${name} gate ${outcome}: ${command}`, detail: output },
    );
    faults = [...contracts, ...red];
    if (faults.length === 0) faults = await overclaims(run, workPlan, subject, changed);
    if (faults.length > 0) {
      if (mends++ < MOST_MENDS) continue;
      throw new Stop('environment', `Nothing was pushed. ${faults.map(({ text }) => text).join(' ')}`);
    }
    faults = await review(run, workPlan, subject, changed);
    if (ticket.round > 0 && faults.length > 0) {
      if (mends++ < MOST_MENDS) continue;
      throw new Stop('authority', `The fixes were not pushed. ${faults.map(({ text }) => text).join(' ')}`);
    }
    if (faults.length === 0 || round >= profile.maxRounds) {
      await assertNoClosingKeyword(run, tip);
      return { tip, gates, unsettled: faults };
    }
    run.note({ round: round + 1 });
  }
}
