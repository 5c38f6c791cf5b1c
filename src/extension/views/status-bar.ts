import * as vscode from 'vscode';
import { STATES } from '../../ledger/model/vocabulary';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { uriOf } from '../ui/files';
import { inert } from '../ui/text';

function describe({ board, view, readOnly }: Project): Pick<vscode.StatusBarItem, 'text' | 'tooltip' | 'command'> {
  const countOf = (state: (typeof STATES)[number]) => board.catalog.names(state).length;
  const counts =
    STATES.filter(countOf)
      .map((state) => `${countOf(state)} ${state}`)
      .join(', ') || 'No tickets yet';
  const escalated = countOf('escalated') > 0 ? ` $(warning) ${countOf('escalated')}` : '';
  const [card] = board.cardsIn('in-progress');
  if (!card)
    return {
      text: `$(project) CT2${escalated}`,
      tooltip: [counts, readOnly].filter(Boolean).join('\n'),
      command: 'ct2.openBoard',
    };
  const doubts = (['failing', 'stale'] as const).map((state) => {
    const count = card.proof?.filter((each) => each === state).length;
    return count ? ` · ${count} ${state}` : '';
  });
  return {
    text: `$(project) ${inert(card.id)} · ${card.criteria.checked}/${card.criteria.total}${doubts.join('')}${escalated}`,
    tooltip: [`In progress: ${card.title}`, counts, readOnly].filter(Boolean).join('\n'),
    command: { title: 'Open Ticket', command: 'ct2.openTicket', arguments: [uriOf(view, card.path)] },
  };
}

/** The ticket in progress and its ticks, or else the way to the board. */
export class StatusBar extends Owner {
  private readonly item = this.own(vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left));

  constructor(private readonly projects: Projects) {
    super();
    this.item.name = 'CT2';
    this.own(
      projects.onDidChange(() => this.update()),
      projects.onDidPatch(() => this.update()),
    );
    this.update();
  }

  private update(): void {
    const { current } = this.projects;
    if (!current) return this.item.hide();
    Object.assign(this.item, describe(current)).show();
  }
}
