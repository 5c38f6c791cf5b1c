import * as vscode from 'vscode';
import { assertSubmittable, submitQuestions } from '../../app/submit-by-hand';
import { planPush } from '../../core/git/branches/push';
import { workdirOf } from '../../core/git/files/workdir';
import type { Work } from '../../core/verify/work';
import { listSome } from '../../ledger/text/lines';
import { runTask } from '../tasks/run';
import { confirm } from '../ui/failures';
import type { MoveContext } from './moves';

/** Undefined when the user backs out. Nothing leaves the machine until they have said so once for this branch. */
async function shouldPush({ ledger, ticket }: MoveContext): Promise<boolean | undefined> {
  const plan = await planPush(ledger, ticket);
  if ('instead' in plan) return false;
  if (!plan.isFirst) return true;
  const [push, stay] = ['Push and Submit', 'Submit Without Pushing'];
  const detail = `This pushes ${plan.branch} to ${await plan.git.remote()} and, if gh is set up, opens a pull request against ${plan.base}.`;
  const choice = await confirm(`Push ticket ${ticket.id} for review?`, detail, push, stay);
  return choice === undefined ? undefined : choice === push;
}

/** Puts all of a submit's questions in one dialog, and returns the answers as flags. */
async function askAtOnce({ ledger, ticket }: MoveContext, work: Work): Promise<string[] | undefined> {
  const { criteria, uncommitted, isUnchanged } = await submitQuestions(ledger, ticket, work);
  const parts = [
    isUnchanged &&
      `Nothing has changed in ${workdirOf(ledger, ticket)} since changes were requested. A fix that was made in another folder is no part of this ticket.`,
    criteria.length > 0 &&
      [
        'These have no check, so by submitting you say that they are met:',
        ...criteria.map(({ label }) => `• ${label}`),
      ].join('\n'),
    uncommitted.length > 0 && `Once the checks pass, these are committed: ${listSome(uncommitted, 12)}.`,
  ].filter(Boolean);
  if (parts.length === 0) return [];
  const button = isUnchanged ? 'Submit Unchanged' : uncommitted.length > 0 ? 'Commit and Submit' : 'Submit';
  const isOptional = uncommitted.length > 0 && ledger.config.gitStrategy !== 'branch-per-ticket';
  const choice = await confirm(
    `Submit ${ticket.id} for review?`,
    parts.join('\n\n'),
    button,
    ...(isOptional ? ['Submit Without Committing'] : []),
  );
  if (!choice) return undefined;
  return [
    ...criteria.map(({ number }) => `--met=${number}`),
    ...(uncommitted.length > 0 && choice === button ? ['--commit'] : []),
    ...(isUnchanged ? ['--unchanged'] : []),
  ];
}

export async function submit(context: MoveContext): Promise<void> {
  const { project, ledger, ticket } = context;
  await project.saveCode();
  const answers = await askAtOnce(context, await assertSubmittable(ledger, ticket));
  const push = answers && (await shouldPush(context));
  if (!answers || push === undefined) return;
  if (await runTask(project, ['submit', ticket.id, ...answers, ...(push ? ['--push'] : [])], { reveal: push }))
    vscode.window.setStatusBarMessage(`${ticket.id} is in review.`, 6000);
}
