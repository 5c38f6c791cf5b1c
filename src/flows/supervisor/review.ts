/** The judgements that come before delivery: self-review, the briefs that changed, and a fresh final review. */
import * as z from 'zod/mini';
import evaluateBrief from '../../../spec/steps/evaluate.md';
import reviewBrief from '../../../spec/steps/final-review.md';
import selfReviewBrief from '../../../spec/steps/self-review.md';
import triageBrief from '../../../spec/steps/triage.md';
import { touchedBy } from '../../core/tickets/touched-files';
import { SIDES } from '../../ledger/model/vocabulary';
import { prompt, quoted } from '../../runtime/prompt';
import { citationFault, isSameTitle } from '../discover/screen';
import { diffBetween } from '../review/dossier';
import { changedByRun, leftOut } from './packets';
import type { WorkFault } from './proof';
import type { SupervisedRun } from './run';
import { FINDING_PRIORITIES } from './tables';

const USUAL_QUESTIONS = [
  'Does the change keep to how the project already does things?',
  'Is its public surface as small and clear as it can be?',
  'Where it checks access or input, does it fail closed?',
  'Do the docs describe the project as it now is?',
  'Could each check really fail, if its claim were false?',
  'What in it was not asked for, and should be cut?',
];
const USUAL_BRIEFS = ['**/{AGENTS,CLAUDE,SKILL}.md', '.claude/{agents,commands,skills}/**', '.agents/**'];
/** The lowest priority that each threshold leaves no finding of. */
const LOWEST = { P1: 'P1', P2: 'P2', P3: 'P3', clean: 'nit' } as const;

const FINAL_REVIEW = { name: 'final-review', brief: reviewBrief };

const said = z.string().check(z.refine((text) => !/^\W*(|todo|tbd|pending|n\/a)\W*$/i.test(text)));
const place = { file: z.optional(z.string()), line: z.optional(z.int()) };
const Answers = z.object({
  answers: z.array(z.object({ question: z.int(), answer: said, change: z.optional(z.string()) })),
});
const Evaluations = z.object({
  evaluations: z.array(z.object({ file: z.string(), scenario: said, pass: z.boolean(), evidence: said })),
});
const Findings = z.object({
  findings: z.array(z.object({ priority: z.enum(FINDING_PRIORITIES), title: said, detail: z.string(), ...place })),
});
type Finding = z.infer<typeof Findings>['findings'][number];
const Triage = z.object({
  verdicts: z.array(z.object({ finding: z.int(), accept: z.boolean(), reason: z.optional(z.string()), ...place })),
});

const numbered = (items: string[]): string => items.map((item, at) => `${at + 1}. ${item}`).join('\n');

/** The work under judgement. No prompt made of it holds an earlier verdict. */
export interface Subject {
  tip: string;
  round: number;
  source: string;
}

export const shown = async ({ ledger, log }: SupervisedRun, { tip, source }: Subject): Promise<string[]> => [
  ...quoted('What was asked for', source),
  ...quoted(
    'Left out on purpose, and so no fault of the change',
    leftOut(log)
      .map(({ proposal }) => proposal.title)
      .join('\n'),
  ),
  ...quoted('The change', await diffBetween(ledger, log.base!, tip)),
];

export async function reviewSelf(run: SupervisedRun, subject: Subject): Promise<WorkFault[]> {
  const questions = run.settings.questions ?? USUAL_QUESTIONS;
  const { answers } = await run.ask(
    `self-review@${subject.tip}#${subject.round}`,
    {
      name: 'self-review',
      prompt: prompt(selfReviewBrief, numbered(questions), await shown(run, subject)),
      answer: Answers,
      faultsOf: (answer) =>
        questions.flatMap((_, at) =>
          answer.answers.some(({ question }) => question === at + 1) ? [] : `Question ${at + 1} has no answer.`,
        ),
    },
    { commit: subject.tip },
  );
  const known = answers.filter(({ question }) => questions[question - 1]);
  for (const { question, answer } of known)
    run.log.set('answer', String(question), { question: questions[question - 1], answer });
  const faults = known.flatMap(({ change, answer }) => (change?.trim() ? { text: change, detail: answer } : []));
  const detail = faults.map(({ text }) => text).join(' ') || numbered(known.map(({ answer }) => answer));
  run.receipt('self-review', {
    lane: 'self-review',
    claim: 'Every self-review question is answered, and asks for no change.',
    ok: faults.length === 0,
    detail,
  });
  return faults;
}

export async function evaluateBriefs(run: SupervisedRun, subject: Subject): Promise<WorkFault[]> {
  const files = (await changedByRun(run)).filter(touchedBy(run.settings.briefs ?? USUAL_BRIEFS));
  if (files.length === 0) return [];
  const { evaluations } = await run.ask(
    `evaluate@${subject.tip}`,
    {
      name: 'evaluate',
      prompt: prompt(evaluateBrief, quoted('The files', files.join('\n')), await shown(run, subject)),
      answer: Evaluations,
      faultsOf: (answer) =>
        files.flatMap((file) =>
          answer.evaluations.some((each) => each.file === file) ? [] : `${file} has no evaluation.`,
        ),
    },
    { commit: subject.tip },
  );
  return files.flatMap((file) => {
    const own = evaluations.filter((each) => each.file === file);
    const { scenario, pass, evidence } = own.find((each) => !each.pass) ?? own[0]!;
    const claim = `${file} leads an agent to the right action.`;
    run.log.set('evaluation', file, { scenario, pass, evidence });
    run.receipt(`brief:${file}`, { lane: 'briefs', claim, ok: pass, detail: `${scenario} ${evidence}` });
    return pass
      ? []
      : { text: claim, remedy: `Make ${file} lead to the right action`, detail: `${scenario}\n${evidence}`, file };
  });
}

/** Settles every finding of one fresh round, and returns the accepted ones that the threshold does not allow. */
export async function reviewFinally(
  run: SupervisedRun,
  subject: Subject,
  { name, brief } = FINAL_REVIEW,
): Promise<WorkFault[]> {
  const { log, ledger, profile } = run;
  const { tip, round } = subject;
  const question = { name, prompt: prompt(brief, await shown(run, subject)), answer: Findings };
  const { findings } = await run.ask(`${name}@${tip}#${round}`, question, {
    commit: tip,
    role: `lens-${SIDES[(round - 1) % SIDES.length]!}`,
  });

  // One that was accepted and comes back has not been fixed, so it is no duplicate.
  const disproved = log.all('finding').filter((each) => each.round < round && each.status === 'rejected');
  const rank = ({ priority }: Finding) => FINDING_PRIORITIES.indexOf(priority);
  const twinOf = (finding: Finding, at: number) =>
    [...disproved, ...findings.slice(0, at)].find(
      (each) => each.file === finding.file && rank(each) <= rank(finding) && isSameTitle(each.title, finding.title),
    );
  const fresh = findings.filter((finding, at) => !twinOf(finding, at));
  const triage = {
    name: 'triage',
    prompt: prompt(
      triageBrief,
      quoted(
        'The findings',
        numbered(
          fresh.map(({ title, detail, file, line }) =>
            [title, file && `${file}:${line ?? 1}`, detail].filter(Boolean).join('\n'),
          ),
        ),
      ),
    ),
    answer: Triage,
    faultsOf: ({ verdicts }: z.infer<typeof Triage>, cwd: string) =>
      fresh.flatMap((_, at) => {
        const verdict = verdicts.find(({ finding }) => finding === at + 1);
        if (!verdict || verdict.accept) return verdict ? [] : `Finding ${at + 1} is not settled.`;
        const fault =
          verdict.reason?.trim() && verdict.line
            ? citationFault(ledger, cwd, verdict)
            : 'It gives no file, line and reason.';
        return fault ? `The rejection of finding ${at + 1} has no evidence. ${fault}` : [];
      }),
  };
  const { verdicts } =
    fresh.length > 0 ? await run.ask(`triage:${name}@${tip}#${round}`, triage, { commit: tip }) : { verdicts: [] };

  const faults = findings.flatMap((finding, at): WorkFault[] => {
    const { priority, title, detail, file } = finding;
    const verdict = fresh.includes(finding)
      ? verdicts.find((each) => each.finding === fresh.indexOf(finding) + 1)
      : undefined;
    const status = !verdict ? 'duplicate' : verdict.accept ? 'accepted' : 'rejected';
    const counts =
      status === 'accepted' &&
      FINDING_PRIORITIES.indexOf(priority) <= FINDING_PRIORITIES.indexOf(LOWEST[profile.reviewUntil]);
    const reasons = {
      duplicate: `Of "${twinOf(finding, at)?.title}".`,
      rejected: `${verdict?.file}:${verdict?.line}: ${verdict?.reason}`,
      accepted: counts ? undefined : 'Below the threshold, so it is left as a risk.',
    };
    log.set('finding', `${name}:${round}.${at + 1}`, {
      round,
      priority,
      title,
      detail,
      file,
      status,
      reason: reasons[status],
    });
    return counts ? [{ text: `This finding is resolved: ${title}`, finding: title, detail, file }] : [];
  });
  const claim = `A fresh ${name.replace('-', ' ')} leaves no finding at the level ${profile.reviewUntil}.`;
  run.receipt(name, {
    lane: 'review',
    claim,
    ok: faults.length === 0,
    detail: faults.map(({ text }) => text).join(' ') || `Round ${round}: ${findings.length} findings, each settled.`,
  });
  return faults;
}
