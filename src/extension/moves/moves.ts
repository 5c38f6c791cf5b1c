/** Each move: preview its gate through the core, ask what has to be asked, then run the commands as tasks. */
import * as vscode from 'vscode';
import { resumesTo, resume as resumeTicket, RESUMPTIONS } from '../../core/lifecycle/resume';
import { recordsOf } from '../../core/lifecycle/revise';
import { afterRejection } from '../../core/lifecycle/step-back';
import { refuseUnless } from '../../core/tickets/gate-check';
import { type Move, MOVES } from '../../core/tickets/move-table';
import { previewNextMove } from '../../features/board/preview';
import { baseName } from '../../ledger/model/paths';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { listSome } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Project } from '../projects/project';
import { savedTicket, type Target } from '../projects/target';
import { runTask } from '../tasks/run';
import { confirm } from '../ui/failures';
import { uriOf } from '../ui/files';
import type { BusyTickets } from './busy-tickets';
import { askConsent } from './consent';
import { pickup } from './pickup';
import { submit } from './submit';

export interface MoveContext {
  project: Project;
  ledger: WritableLedger;
  ticket: Ticket;
}

async function seal({ project, ledger, ticket }: MoveContext): Promise<void> {
  refuseUnless(ticket, 'sealed', await previewNextMove(ledger, ticket));
  await runTask(project, ['seal', ticket.id]);
}

async function putBack({ project, ticket }: MoveContext): Promise<void> {
  // Unsaved code would stay behind, and be saved into the next ticket.
  await project.saveCode();
  await runTask(project, ['put-back', ticket.id]);
}

async function resume({ ledger, ticket }: MoveContext): Promise<void> {
  const detail = `${RESUMPTIONS[resumesTo(new Catalog(ledger), ticket)]} Its branch and ticks are kept.`;
  if (await confirm(`Resume ticket ${ticket.id}?`, detail, 'Resume')) await resumeTicket(ledger, ticket.name);
}

async function sendBack({ project, ledger, ticket }: MoveContext): Promise<void> {
  const escalates = afterRejection(ledger, ticket) === 'escalated';
  const reason = await vscode.window.showInputBox({
    title: `Request Changes to ${ticket.id}`,
    prompt: escalates
      ? 'Why? This is its last round, so it will be escalated.'
      : 'What has to change? This ends the round, as a rejection does.',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'Give a reason.' : undefined),
  });
  if (reason) await runTask(project, ['send-back', ticket.id], { text: { flag: '--reason-file', value: reason } });
}

async function revise({ project, ledger, ticket }: MoveContext): Promise<void> {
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

const STEPS: Record<Exclude<Move, 'review'>, (context: MoveContext) => Promise<unknown>> = {
  seal,
  pickup,
  submit,
  resume,
  'put-back': putBack,
  'send-back': sendBack,
  revise,
};

export async function performMove(busy: BusyTickets, target: Target, move: Move): Promise<void> {
  const { project, file } = target;
  // A review moves nothing by itself.
  if (move === 'review') return vscode.commands.executeCommand('ct2.review', uriOf(project.view, file.path));
  await busy.run({ target, doing: MOVES[move].label }, async () => {
    const ledger = project.writable();
    const ticket = await savedTicket(target);
    new Catalog(ledger).find(ticket.id, move === 'submit' ? ['in-progress', 'in-review'] : MOVES[move].from);
    await askConsent(project);
    await STEPS[move]({ project, ledger, ticket });
  });
}
