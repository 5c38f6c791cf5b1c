/** Each move: preview its gate through the core, ask what has to be asked, then run the commands as tasks. */
import * as vscode from 'vscode';
import type { Ledger } from '../../ledger/ledger';
import { baseName } from '../../ledger/paths';
import { listSome } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { slotTaken } from '../../workflow/board/card';
import { blockersOf } from '../../workflow/board/describe';
import { planPush } from '../../workflow/delivery/push';
import { startProblems } from '../../workflow/delivery/start';
import { refuseUnless } from '../../workflow/gates/check';
import { recordsOf } from '../../workflow/moves/revise';
import { afterRejection } from '../../workflow/moves/step-back';
import { type Move, MOVES } from '../../workflow/moves/table';
import { isProofRequired, proofOf, unprovenCriteria } from '../../workflow/proof/criteria-proof';
import { inspectWork } from '../../workflow/proof/work';
import type { Project } from '../projects/project';
import { savedTicket, type Target } from '../projects/target';
import { runTask } from '../tasks/run';
import { confirm } from '../ui/failures';
import { uriOf } from '../ui/files';
import type { Activity } from './activity';

interface Errand {
  project: Project;
  ledger: Ledger;
  catalog: Catalog;
  ticket: Ticket;
}

async function seal({ project, catalog, ticket }: Errand): Promise<void> {
  refuseUnless(ticket, 'sealed', blockersOf(catalog, ticket));
  await runTask(project, ['seal', ticket.id]);
}

async function pickup({ project, ledger, catalog, ticket }: Errand): Promise<void> {
  const slot = catalog.files(['in-progress']).map(slotTaken);
  const problems = [...slot, ...blockersOf(catalog, ticket)];
  refuseUnless(
    ticket,
    'picked up',
    slot.length > 0 ? problems : [...problems, ...(await startProblems(ledger, ticket))],
  );
  const picked = await runTask(project, ['pickup', '--ticket', ticket.id]);
  if (picked && ledger.config.gitStrategy !== 'none') await runTask(project, ['git-start', ticket.id]);
}

/** Undefined when the user backs out. Nothing leaves the machine until they have said so once for this branch. */
async function shouldPush({ ledger, ticket }: Errand): Promise<boolean | undefined> {
  const plan = await planPush(ledger, ticket);
  if ('instead' in plan) return false;
  if (!plan.isFirst) return true;
  const [push, stay] = ['Push and Submit', 'Submit Without Pushing'];
  const detail = `This pushes ${plan.branch} to origin and, if gh is set up, opens a pull request against ${plan.base}.`;
  const choice = await confirm(`Push ticket ${ticket.id} for review?`, detail, push, stay);
  return choice === undefined ? undefined : choice === push;
}

async function submit(errand: Errand): Promise<void> {
  const { project, ledger, catalog, ticket } = errand;
  await project.saveCode();
  const work = await inspectWork(ledger, ticket);
  refuseUnless(ticket, 'submitted', blockersOf(catalog, ticket, work));
  const push = await shouldPush(errand);
  if (push === undefined) return;

  const unproven = () => unprovenCriteria(proofOf(project.fresh(), ticket, work.fingerprint));
  if (push && isProofRequired(ledger, ticket) && unproven().length > 0) {
    // Submitting would run the checks too, but only after the push.
    await runTask(project, ['ac-verify', ticket.id]);
    refuseUnless(ticket, 'submitted', unproven(), 'unproven');
  }
  if (!push || (await runTask(project, ['git-submit', ticket.id], { reveal: true })))
    await runTask(project, ['review-enter', ticket.id]);
}

async function sendBack({ project, ledger, ticket }: Errand): Promise<void> {
  const escalates = afterRejection(ledger, ticket) === 'escalated';
  const reason = await vscode.window.showInputBox({
    title: `Send Back ${ticket.id}`,
    prompt: escalates
      ? 'Why? This is its last round, so it will be escalated.'
      : 'What has to change? This ends the round, as a rejection does.',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'Give a reason.' : undefined),
  });
  if (reason) await runTask(project, ['send-back', ticket.id], { text: { flag: '--reason-file', value: reason } });
}

async function revise({ project, ledger, ticket }: Errand): Promise<void> {
  const records = recordsOf(ledger, ticket.id).map(baseName);
  const detail = [
    records.length > 0 ? `These move to the archive: ${listSome(records, 12)}.` : 'It has no records to archive.',
    'Its criteria are unticked, and it has to be sealed again.',
    ticket.branch && `The branch ${ticket.branch} is kept.`,
  ];
  if (await confirm(`Return ticket ${ticket.id} to draft?`, detail.filter(Boolean).join('\n'), 'Revise')) {
    await runTask(project, ['revise', `--from=${ticket.state}`, ticket.id]);
  }
}

const STEPS: Record<Exclude<Move, 'review'>, (errand: Errand) => Promise<unknown>> = {
  seal,
  pickup,
  submit,
  'put-back': ({ project, ticket }) => runTask(project, ['put-back', ticket.id]),
  'send-back': sendBack,
  revise,
};

export async function performMove(activity: Activity, target: Target, move: Move): Promise<void> {
  const { project, file } = target;
  // A review moves nothing by itself.
  if (move === 'review') return vscode.commands.executeCommand('ct2.review', uriOf(project.view, file.path));
  await activity.run({ target, move }, async () => {
    const ledger = project.writable();
    const ticket = await savedTicket(target);
    const catalog = new Catalog(ledger);
    catalog.find(ticket.id, MOVES[move].from);
    await STEPS[move]({ project, ledger, catalog, ticket });
  });
}
