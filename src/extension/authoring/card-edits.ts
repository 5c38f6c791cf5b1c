/** What can be changed from a card, whatever its state. */

import * as vscode from 'vscode';
import { titleFault } from '../../core/tickets/create';
import { editTicket } from '../../core/tickets/edit';
import { formOf, type TicketForm } from '../../core/tickets/form';
import { capitalize, PRIORITIES, STATES } from '../../ledger/model/vocabulary';
import { listSome } from '../../ledger/text/lines';
import { Projects } from '../projects/projects';
import type { Target } from '../projects/target';
import { savedTicket, ticketCommand } from '../projects/target';
import { inert } from '../ui/text';

type Ask = (form: TicketForm, target: Target) => Thenable<Partial<TicketForm> | undefined>;

const askTitle: Ask = async (form, { file }) => {
  const title = await vscode.window.showInputBox({
    title: `Rename ${file.id}`,
    value: form.title,
    validateInput: titleFault,
    ignoreFocusOut: true,
  });
  return title ? { title } : undefined;
};

const askPriority: Ask = async (form, { file }) => {
  const items = PRIORITIES.map((priority) => ({
    label: capitalize(priority),
    description: priority === form.priority ? 'now' : undefined,
    priority,
  }));
  const picked = await vscode.window.showQuickPick(items, { title: `Priority of ${file.id}`, ignoreFocusOut: true });
  return picked && { priority: picked.priority };
};

const askLabels: Ask = async (form, { project, file }) => {
  const known = [...new Set(project.board.cards.flatMap(({ labels = [] }) => labels))];
  const prompt = inert(`Separate them with commas.${known.length > 0 ? ` In use: ${listSome(known, 12)}.` : ''}`);
  const typed = await vscode.window.showInputBox({
    title: `Labels of ${file.id}`,
    value: form.labels.join(', '),
    prompt,
    ignoreFocusOut: true,
  });
  return typed === undefined ? undefined : { labels: typed.split(',') };
};

export const cardEditCommands = (projects: Projects): vscode.Disposable[] =>
  Object.entries({ 'ct2.rename': askTitle, 'ct2.setPriority': askPriority, 'ct2.setLabels': askLabels }).map(
    ([name, ask]) =>
      ticketCommand(projects, name, STATES, async (target) => {
        const ledger = target.project.writable();
        const form = formOf(await savedTicket(target));
        const change = await ask(form, target);
        if (!change) return;
        const seen = Object.fromEntries(Object.entries(form).filter(([field]) => field in change));
        await editTicket(ledger, target.file.name, change, seen);
      }),
  );
