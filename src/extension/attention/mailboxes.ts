import * as vscode from 'vscode';
import { dismiss, reply } from '../../core/tickets/blocked-messages';
import { mailboxesOf, moveMessage } from '../../core/tickets/inbox';
import { baseName, idOf } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { type Message, MESSAGE_STATES, type MessageState, readMessages } from '../../ledger/records/message';
import { parseTimestamp } from '../../ledger/text/stamps';
import { formatAge } from '../../system/time';
import { resumeBuild } from '../moves/resume-build';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { command } from '../ui/failures';
import { openFile, uriOf } from '../ui/files';
import { inert, shorten } from '../ui/text';
import { action, group, icon, type Row, row, rowCommand, RowsView, setContext } from '../ui/tree';

const VIEW = 'ct2.mailboxes';
const ICONS: Record<MessageState, string> = { unread: 'mail', claimed: 'mail-read', done: 'check' };
const { Collapsed } = vscode.TreeItemCollapsibleState;

function messageRow({ view }: Project, { subject, body, type, from, ticket, state, timestamp, path }: Message): Row {
  const uri = uriOf(view, path);
  const sent = parseTimestamp(timestamp);
  return row(subject, {
    uri,
    contextValue: `message:${state}`,
    iconPath: icon(ICONS[state]),
    description: inert([state, `${type} from ${from}`, ticket, sent && formatAge(sent)].filter(Boolean).join(' · ')),
    tooltip: `${subject}\n\n${shorten(body, 2000)}`,
    command: action('vscode.open', uri),
  });
}

function mailboxRows(project: Project): Row[] {
  return mailboxesOf(project.view).flatMap((mailbox) => {
    const id = `${project.key} ${mailbox}`;
    const messages = readMessages(project.view, [mailbox], MESSAGE_STATES).reverse();
    const rowsOf = (isDone: boolean) =>
      messages.filter(({ state }) => (state === 'done') === isDone).map((message) => messageRow(project, message));
    const rows = [
      ...rowsOf(false),
      ...group(`${id} done`, 'Dealt with', rowsOf(true), { collapsibleState: Collapsed }),
    ];
    return rows.length > 0
      ? group(id, mailbox, rows, { iconPath: icon('inbox') })
      : { label: mailbox, description: 'empty', iconPath: icon('inbox') };
  });
}

/** Every role's messages, claimed ones included. It shows when asked for. */
export class Mailboxes extends Owner {
  constructor(projects: Projects) {
    super();
    const tree = this.own(new RowsView(VIEW, () => (projects.current ? mailboxRows(projects.current) : [])));

    /** A command on a row of this view or of Needs You. */
    const onMessage = (name: string, act: (project: Project, message: Message) => Promise<unknown>) =>
      rowCommand(name, ({ uri }: { uri: vscode.Uri }) => {
        const { project, path = '' } = projects.holding(uri) ?? {};
        const message =
          project &&
          readMessages(project.fresh(), [path.split('/')[2] ?? ''], MESSAGE_STATES).find(
            (each) => each.name === baseName(path),
          );
        if (!project || !message) throw new Refusal('not-found', 'That message has gone.');
        return act(project, message);
      });

    this.own(
      projects.onDidChange(() => tree.refresh()),
      projects.onDidTouch(({ impact }) => impact && tree.refresh()),
      command('ct2.showMailboxes', async () => {
        await setContext('mailboxesShown', true);
        await vscode.commands.executeCommand(`${VIEW}.focus`);
      }),
      command('ct2.hideMailboxes', () => setContext('mailboxesShown', false)),
      onMessage('ct2.message.release', (project, { to, name }) => moveMessage(project.writable(), 'release', to, name)),
      onMessage('ct2.message.dismiss', (project, { name }) => dismiss(project.writable(), name)),
      onMessage('ct2.message.reply', async (project, { name, path, from, subject, ticket }) => {
        const ledger = project.writable();
        await openFile(ledger, path, { preserveFocus: true });
        const answer = await vscode.window.showInputBox({
          title: inert(`Reply to ${from}`),
          prompt: inert(subject),
          ignoreFocusOut: true,
        });
        if (!answer) return;
        await reply(ledger, name, answer);
        if (ticket && from === 'ct2-forge') await resumeBuild(project, idOf(ticket));
      }),
    );
  }
}
