/** From an issue to a plan that a critic approves. Each voice is a fresh, read-only agent. */
import * as z from 'zod/mini';
import architectBrief from '../../../spec/steps/architect.md';
import classifyBrief from '../../../spec/steps/classify.md';
import criticBrief from '../../../spec/steps/critic.md';
import proposeBrief from '../../../spec/steps/propose.md';
import { configBlock } from '../../core/verify/repository-gates';
import type { GitHub } from '../../features/github/client';
import { type Issue, loadIssue } from '../../features/github/issues';
import { blocks, fitted, hasMarker, marker } from '../../features/github/text';
import { sha256 } from '../../ledger/text/stamps';
import { prompt, quoted } from '../../runtime/prompt';
import { oneLine } from '../../system/terminal-text';
import { Proposal, sealFaults, SEALING_RULES } from '../plan/proposals';
import { decide } from '../supervisor/decisions';
import { background } from '../supervisor/intake';
import { Stop, type SupervisedRun } from '../supervisor/run';
import { issueText, issueVersion } from './issue';
import { knownCommands } from './unseen-checks';

const PLAN_ROUNDS = 3;
const [WRITE_BACK, KEEP_SCOPE] = ['Change the scope, and write that on the issue', 'Keep to the issue as it is'];

const filled = z.string().check(z.regex(/\S/));
const Split = z.object({ code: z.array(filled), live: z.array(filled) });
const Plan = z.object({ ticket: Proposal, plan: filled, scope_change: z.optional(z.string()) });
const Concerns = z.object({ concerns: z.array(z.string()) });
const Critique = z.object({ approve: z.boolean(), objections: z.array(z.string()) });

export type Split = z.infer<typeof Split>;
export type Agreed = z.infer<typeof Plan> & Split & { rounds: number; version: string };

const listed = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');

async function splitWork(run: SupervisedRun, issue: Issue, commit: string, version: string): Promise<Split> {
  const split = await run.ask(
    `classify@${version}`,
    {
      name: 'classify',
      prompt: prompt(classifyBrief, issueText(issue)),
      answer: Split,
      faultsOf: ({ code, live }) => (code.length + live.length === 0 ? ['It lists no work at all.'] : []),
    },
    { commit },
  );
  if (split.code.length > 0) return split;
  throw new Stop(
    'authority',
    `No code can settle this issue. All of it needs live infrastructure:\n${listed(split.live)}`,
  );
}

/** Below what its author wrote, once. False if the user would rather keep to the issue. */
async function agreeOnScope(run: SupervisedRun, github: GitHub, { number }: Issue, change: string): Promise<boolean> {
  const mark = marker(`scope: ${sha256(change).slice(0, 16)}`);
  const question = `The plan changes the scope of issue ${number}: ${change}`;
  if ((await decide(run, mark, { question, options: [WRITE_BACK, KEEP_SCOPE] })) !== WRITE_BACK) return false;
  const issue = await loadIssue(github, number);
  const addition = blocks('## Change of scope', mark, fitted(oneLine(change)));
  if (!hasMarker(issue.body, mark)) await github.editIssueBody(issue, [`${issue.body.trimEnd()}\n\n`, addition, '']);
  return true;
}

export async function reachConsensus(
  run: SupervisedRun,
  github: GitHub,
  issue: Issue,
  commit: string,
): Promise<Agreed> {
  const { ledger, log } = run;
  const version = issueVersion(issue);
  const split = await splitWork(run, issue, commit, version);
  const known = [
    ...issueText(issue),
    ...quoted('What code can settle', listed(split.code)),
    ...quoted('What needs live infrastructure, and is no part of the plan', listed(split.live)),
    ...background(run),
  ];
  const cap = configBlock(ledger, 'autoplan').max_plan_rounds ?? PLAN_ROUNDS;
  let [earlier, objections]: [string, string[]] = ['', []];
  for (let round = 1; ; round++) {
    const ask = <Answer>(
      name: string,
      brief: string,
      answer: z.ZodMiniType<Answer>,
      more: string[],
      faultsOf?: (answer: Answer) => string[],
    ) =>
      run.ask(
        `${name}@${version}#${round}`,
        { name, prompt: prompt(brief, name === 'propose' ? SEALING_RULES : [], known, more), answer, faultsOf },
        { commit },
      );

    const forPlanner = [
      ...quoted('The commands that a check may start with', knownCommands(run).join('\n')),
      ...quoted('Your last plan', earlier),
      ...quoted('What it must answer', listed(objections)),
    ];
    const plan = await ask('propose', proposeBrief, Plan, forPlanner, ({ ticket }) => sealFaults(ledger, ticket));
    earlier = JSON.stringify(plan, null, 2);
    const { concerns } = await ask('architect', architectBrief, Concerns, quoted('The plan', earlier));
    const forCritic = [...quoted('The plan', earlier), ...quoted("The architect's concerns", listed(concerns))];
    const critique = await ask('critic', criticBrief, Critique, forCritic, ({ approve, objections }) =>
      approve === (objections.length === 0) ? [] : ['Approve with no objection, or object.'],
    );

    const change = plan.scope_change?.trim();
    if (critique.approve && (!change || (await agreeOnScope(run, github, issue, change))))
      return { ...plan, ...split, rounds: round, version };
    objections = critique.approve
      ? ['The user refused the change of scope. Keep to the issue.']
      : [...critique.objections, ...concerns];
    // Resuming is the user's word that it may try as many rounds again.
    if (round % cap === 0 && !log.get('step', `plan-cap@${version}#${round}`)) {
      log.set('step', `plan-cap@${version}#${round}`, { result: true });
      throw new Stop('authority', `After ${round} rounds the plan is not approved:\n${listed(objections)}`);
    }
  }
}
