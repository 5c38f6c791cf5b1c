/** All that must hold before a push. */
import * as z from 'zod/mini';
import docsBrief from '../../../spec/steps/docs-check.md';
import qaBrief from '../../../spec/steps/qa.md';
import securityBrief from '../../../spec/steps/security-review.md';
import validateBrief from '../../../spec/steps/validate.md';
import { amendAutoplan, autoplanRecord } from '../../ledger/records/autoplan';
import { listSome } from '../../ledger/text/lines';
import { Git } from '../../system/git';
import { withScratchCheckout } from '../../workflow/checkout/scratch';
import { hasClosingKeyword } from '../../workflow/github/keywords';
import { sealedBindings } from '../../workflow/proof/run-checks';
import { configBlock, type GateResult, runGate } from '../../workflow/repository-gates';
import { touchedBy } from '../../workflow/tickets/touched-files';
import { decide } from '../auto/decisions';
import { loweredGates } from '../auto/gate-scripts';
import { changedByRun } from '../auto/packets';
import type { Fault } from '../auto/proof';
import { reviewFinally, shown, type Subject } from '../auto/review';
import { type Run, Stop } from '../auto/run';
import { prompt, quoted, ticketText } from '../prompt';
import { build, type Course } from './building';
import { riskyAmong } from './sizing';
import { ticketOfRun } from './ticket';

const MOST_MENDS = 2;
const USUAL_DOCS = ['**/*.{md,mdx,rst,adoc}'];
const [BREAK_IT, UNDO_IT] = ['Accept the breaking change', 'Have it undone'];

const Overclaims = z.object({
  overclaims: z.array(z.object({ file: z.string(), claim: z.string(), why: z.string() })),
});
const Grades = z.object({ grades: z.array(z.object({ ac: z.int(), pass: z.boolean(), evidence: z.string() })) });

export interface Vetted {
  tip: string;
  gates: GateResult[];
  /** What the reviews found and their cycles did not settle. */
  unsettled: Fault[];
}

/** Never from the log: a push rests on output of this very command. */
async function runGates(run: Run, tip: string): Promise<GateResult[]> {
  const { ledger, log, profile, session } = run;
  if (profile.harness.length === 0) {
    log.set('waiver', 'gates', { reason: 'The repository has no gate.' });
    return [];
  }
  run.checkpoint('the repository', 'every gate, on a fresh checkout');
  const results: GateResult[] = [];
  await withScratchCheckout(ledger, tip, session.progress, async (workdir) => {
    for (const gate of profile.harness)
      results.push(await runGate(ledger, gate, log.subject, { ...session.progress, workdir }));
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

async function brokenContracts(run: Run, changed: string[]): Promise<Fault[]> {
  const faults: Fault[] = [];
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

async function overclaims(run: Run, { agreed }: Course, subject: Subject, changed: string[]): Promise<Fault[]> {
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

async function validate(run: Run, subject: Subject): Promise<Fault[]> {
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

async function review(run: Run, { size }: Course, subject: Subject, changed: string[]): Promise<Fault[]> {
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
async function assertNoClosingKeyword(run: Run, tip: string): Promise<void> {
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

/** Builds, and mends what the gates and reviews find. A red gate never gets past it. */
export async function buildAndVet(run: Run, course: Course): Promise<Vetted> {
  const { ledger, log, profile } = run;
  const git = new Git(ledger.project);
  for (let [faults, mends]: [Fault[], number] = [[], 0]; ;) {
    const tip = await build(run, course, faults);
    run.note({ tip, base: await git.run('merge-base', tip, `refs/remotes/origin/${course.base}`) });
    const [ticket, changed, round] = [ticketOfRun(run), await changedByRun(run), log.run.round ?? 1];
    if (changed.length === 0) throw new Stop('authority', `Forge changed nothing, so there is nothing to push.`);
    const subject = { tip, round, source: ticketText(ticket) };
    const contracts = [...(await brokenContracts(run, changed)), ...(await loweredGates(run))];
    const gates = contracts.length > 0 ? [] : await runGates(run, tip);
    const red = gates.flatMap(({ name, command, status, outcome, output }) =>
      status === 'passed' ? [] : { text: `The ${name} gate ${outcome}: ${command}`, detail: output },
    );
    faults = [...contracts, ...red];
    if (faults.length === 0) faults = await overclaims(run, course, subject, changed);
    if (faults.length > 0) {
      if (mends++ < MOST_MENDS) continue;
      throw new Stop('environment', `Nothing was pushed. ${faults.map(({ text }) => text).join(' ')}`);
    }
    faults = await review(run, course, subject, changed);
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
