import * as vscode from 'vscode';
import type { Card } from '../../features/board/card';
import { STATE_NAMES, STATES } from '../../ledger/model/vocabulary';
import { listSome } from '../../ledger/text/lines';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { uriOf } from '../ui/files';
import { inert } from '../ui/text';

const MOST_SHOWN = 4;

const ticksOf = ({ criteria }: Card): string => `${criteria.checked}/${criteria.total}`;

function describe({ board, view, readOnly }: Project): Pick<vscode.StatusBarItem, 'text' | 'tooltip' | 'command'> {
  const countOf = (state: (typeof STATES)[number]) => board.catalog.names(state).length;
  const counts =
    STATES.filter(countOf)
      .map((state) => `${STATE_NAMES[state]}: ${countOf(state)}`)
      .join(', ') || 'No tickets yet';
  const escalated = countOf('escalated') > 0 ? ` $(warning) ${countOf('escalated')}` : '';
  const cards = board.cardsIn('in-progress');
  const [card] = cards;
  if (!card)
    return {
      text: `$(project) CT2${escalated}`,
      tooltip: [counts, readOnly].filter(Boolean).join('\n'),
      command: 'ct2.openBoard',
    };
  if (cards.length > 1)
    return {
      text: `$(project) ${inert(
        listSome(
          cards.map((each) => `${each.id} ${ticksOf(each)}`),
          MOST_SHOWN,
        ),
      )}${escalated}`,
      tooltip: [...cards.map(({ id, title }) => `In progress: ${id} ${title}`), counts, readOnly]
        .filter(Boolean)
        .join('\n'),
      command: 'ct2.openBoard',
    };
  const doubts = (['failing', 'stale'] as const).map((state) => {
    const count = card.proof?.filter((each) => each === state).length;
    return count ? ` · ${count} ${state === 'stale' ? 'to run again' : state}` : '';
  });
  return {
    text: `$(project) ${inert(card.id)} · ${ticksOf(card)}${doubts.join('')}${escalated}`,
    tooltip: [`In progress: ${card.title}`, counts, readOnly].filter(Boolean).join('\n'),
    command: { title: 'Open Ticket', command: 'ct2.showTicket', arguments: [uriOf(view, card.path)] },
  };
}

/** The tickets in progress and their ticks, or else the way to the board. */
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
