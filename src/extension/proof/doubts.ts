import * as vscode from 'vscode';
import { submittedChange } from '../../core/reviews/change';
import { acceptDoubts, doubtsOf, isAcceptable, type JudgedDoubt, QUESTIONS } from '../../core/reviews/doubts';
import { DOUBT_LABELS } from '../../features/board/marks';
import { Refusal } from '../../ledger/model/problem';
import type { Doubt } from '../../ledger/records/submission';
import { listSome } from '../../ledger/text/lines';
import { Ticket } from '../../ledger/tickets/ticket';
import { Project } from '../projects/project';
import { Projects } from '../projects/projects';
import { type Target, ticketCommand } from '../projects/target';
import { confirm } from '../ui/failures';
import { inert } from '../ui/text';
import { openMultiDiff } from './code-diff';
import { outputFiles, showText } from './output';

type Item = vscode.QuickPickItem & { act?: () => Thenable<unknown> };

async function accept(project: Project, ticket: Ticket, doubt: Doubt): Promise<void> {
  const why = await vscode.window.showInputBox({
    title: `Accept for ${ticket.id}: ${DOUBT_LABELS[doubt.code]}`,
    prompt: `${QUESTIONS[doubt.code]} Say why, for the record.`,
    ignoreFocusOut: true,
  });
  if (why !== undefined) await acceptDoubts(project.writable(), ticket, [doubt.code], why);
}

async function itemsOf(project: Project, ticket: Ticket, doubt: JudgedDoubt): Promise<Item[]> {
  const { range, files } = await submittedChange(project.view, ticket);
  const own = files.filter(({ path, from = path }) => doubt.files.includes(path) || doubt.files.includes(from));
  const { evidence: record } = doubt;
  const items: (Item | false)[] = [
    { label: DOUBT_LABELS[doubt.code], kind: vscode.QuickPickItemKind.Separator },
    {
      label: record ? '$(output) Show the run' : '$(info) Read the doubt',
      detail: inert(doubt.message),
      act: () =>
        record
          ? showText(outputFiles.uri(project, `${ticket.id} ${doubt.code}.log`, { record }))
          : confirm(DOUBT_LABELS[doubt.code], doubt.message),
    },
    own.length > 0 && {
      label: '$(diff) Show the change',
      description: inert(listSome(doubt.files)),
      act: () => openMultiDiff(project, `${ticket.id}: ${DOUBT_LABELS[doubt.code]}`, own, range ?? {}),
    },
    isAcceptable(doubt) &&
      !doubt.accepted && {
        label: '$(check) Accept',
        description: QUESTIONS[doubt.code],
        act: () => accept(project, ticket, doubt),
      },
  ];
  return items.filter((item) => item !== false);
}

/** Lists a ticket's doubts, or one of them, each with its evidence and the way to accept it. */
async function showDoubts({ project, file }: Target, code?: string): Promise<void> {
  const ticket = project.board.catalog.read(file.name, [file.state]);
  const doubts = doubtsOf(project.view, ticket).filter((doubt) => typeof code !== 'string' || doubt.code === code);
  if (doubts.length === 0) throw new Refusal('not-found', `There is no doubt about ${ticket.id}.`);
  const items = await Promise.all(doubts.map((doubt) => itemsOf(project, ticket, doubt)));
  await (
    await vscode.window.showQuickPick(items.flat(), {
      title: `Doubts About ${ticket.id}`,
      placeHolder: 'Look at the evidence, or accept a change that is meant',
    })
  )?.act?.();
}

export const doubtCommand = (projects: Projects): vscode.Disposable =>
  ticketCommand(projects, 'ct2.showDoubts', ['in-review', 'done'], showDoubts);
