import * as vscode from 'vscode';
import * as z from 'zod/mini';
import { OPEN_STATES, STATES } from '../../ledger/model/vocabulary';
import { ticketWith } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import { BusyTickets } from '../moves/busy-tickets';
import { Projects } from '../projects/projects';
import { type Target, ticketCommand } from '../projects/target';
import { openFile } from '../ui/files';
import { KeptEdits } from '../webviews/kept-edits';
import type { PageView } from '../webviews/page';
import { Panels } from '../webviews/panels';
import { FromTicket, type ToTicket } from './protocol';
import { editsKeyOf, tabTitleOf, TicketPanel } from './ticket-panel';

export function provideTicketPanels(
  extensionUri: vscode.Uri,
  projects: Projects,
  busy: BusyTickets,
  kept: KeptEdits,
): vscode.Disposable[] {
  /** A panel that was only looked at gives way to the next, as a preview tab does. */
  let preview: vscode.WebviewPanel | undefined;
  let isOpening = false;

  const panels = new Panels(extensionUri, {
    type: 'ct2.ticket',
    bundle: 'ticket',
    title: 'Ticket',
    messages: FromTicket,
    address: z.object({ project: z.string(), id: z.string() }),
    resolve({ project: key, id }) {
      const project = projects.byKey(key);
      const ticket = project && ticketWith(project.fresh(), id);
      if (!project || !ticket) return undefined;
      const open = (view: PageView<ToTicket>) => {
        if (isOpening) {
          preview?.dispose();
          preview = view.panel;
        }
        return new TicketPanel(view, project, id, {
          projects,
          busy,
          kept,
          onUse: () => preview === view.panel && (preview = undefined),
        });
      };
      return { tabTitle: tabTitleOf(ticket), open };
    },
  });

  function show({ project, file }: Target, column?: vscode.ViewColumn): unknown {
    const { ledger } = project.board.catalog;
    // Only the file itself can show what is wrong with it, or which of two with one id is meant.
    const fault = readTicket(project.fresh(), file)?.fault;
    if (fault || project.board.catalog.withId(file.id).length > 1)
      return openFile(ledger, file.path, { line: fault?.line });
    isOpening = true;
    panels.show({ project: project.key, id: file.id }, column);
    isOpening = false;
  }

  function edit(target: Target): void {
    const key = editsKeyOf(target.project, target.file.id);
    if (target.file.state !== 'draft' && !kept.get(key)) kept.set(key, { change: {}, seen: {}, isUnsealing: true });
    panels.close({ project: target.project.key, id: target.file.id });
    show(target);
  }

  return [
    panels,
    ticketCommand(projects, 'ct2.showTicket', STATES, show),
    ticketCommand(projects, 'ct2.editTicket', OPEN_STATES, edit),
  ];
}
