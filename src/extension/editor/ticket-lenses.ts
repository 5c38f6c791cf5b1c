import * as vscode from 'vscode';
import { readSidecars } from '../../ledger/records/sidecar';
import { plural } from '../../ledger/text/lines';
import { SECTIONS } from '../../ledger/tickets/ticket';
import { SIDES } from '../../ledger/vocabulary';
import { blockersFor } from '../../workflow/board/card';
import { describeCard } from '../../workflow/board/describe';
import { type Move, MOVES, movesFrom } from '../../workflow/moves/table';
import { type CriterionProof, proofOf } from '../../workflow/proof/criteria-proof';
import { planPath } from '../../workflow/tickets/plan';
import type { Activity, Errand } from '../moves/activity';
import { MOVE_COMMANDS } from '../moves/commands';
import type { Projects } from '../projects/projects';
import { Owner } from '../ui/disposables';
import { inert, shorten } from '../ui/text';
import { criterionLenses } from './criterion-lenses';
import { lens, type OpenTicket, TICKET_FILES, ticketIn } from './documents';

const MOVE_ICONS: Record<Move, string> = {
  seal: 'lock',
  pickup: 'play',
  submit: 'send',
  review: 'eye',
  'put-back': 'reply',
  'send-back': 'reply',
  revise: 'edit',
};
const MINUTE_MS = 60_000;

/** Above the ticket: its next move first, then what it needs for that, then the ways back. */
function headLenses({ project, ticket }: OpenTicket, uri: vscode.Uri, errand: Errand | undefined): vscode.CodeLens[] {
  const { board, view, readOnly } = project;
  const head = (title: string, command?: string, tooltip?: string) => lens(1, title, command, [uri], tooltip);
  const card = describeCard(board.catalog, ticket, { work: board.workOn(ticket.path) });
  const marks = card.marks.map(({ label, detail }) => head(inert(label), '', detail));
  if (readOnly) return [head(`$(lock) ${ticket.state}, read-only`, '', readOnly), ...marks];
  if (errand?.move) return [head(`$(loading~spin) ${MOVES[errand.move].label}…`)];

  const [next, ...waysBack] = movesFrom(ticket.state);
  if (!next) return [head('$(pass) Done'), ...marks];
  const moveLens = (move: Move) => head(`$(${MOVE_ICONS[move]}) ${MOVES[move].label}`, MOVE_COMMANDS[move]);
  const blockers = next === 'review' ? card.blockers : blockersFor(card, next, board.cardsIn('in-progress')[0]);
  const why =
    blockers.length === 1
      ? inert(shorten(blockers[0]!.message, 60))
      : `${plural(blockers.length, 'thing')} to do first`;
  const isReviewed = next === 'review' && readSidecars(view, ticket.id, ticket.round).length === SIDES.length;
  return [
    isReviewed ? head('$(law) Reconcile', 'ct2.reconcile') : moveLens(next),
    ...(blockers.length > 0
      ? [head(`$(circle-slash) ${why}`, 'ct2.showBlockers', blockers.map(({ message }) => message).join('\n'))]
      : []),
    ...(ticket.state === 'in-progress'
      ? [head(planPath(view, ticket) ? 'Open plan' : 'Start plan', 'ct2.startPlan')]
      : []),
    ...waysBack.map(moveLens),
    ...marks,
  ];
}

function sectionLenses({ project, ticket }: OpenTicket, uri: vscode.Uri, proof: CriterionProof[]): vscode.CodeLens[] {
  const line = ticket.lineOfSection(SECTIONS.criteria);
  if (project.readOnly || proof.every(({ commands }) => commands.length === 0)) return [];
  if (ticket.state === 'backlog') return [lens(line, '$(run-all) Run checks before starting', 'ct2.runChecks', [uri])];
  return ticket.state === 'in-progress' ? [lens(line, '$(run-all) Run all checks', 'ct2.runChecks', [uri])] : [];
}

export class TicketLenses extends Owner implements vscode.CodeLensProvider {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeCodeLenses = this.changed.event;
  private ageing: NodeJS.Timeout | undefined;

  constructor(
    private readonly projects: Projects,
    private readonly activity: Activity,
  ) {
    super();
    const refresh = () => this.changed.fire();
    this.own(
      vscode.languages.registerCodeLensProvider(TICKET_FILES, this),
      projects.onDidChange(refresh),
      projects.onDidTouch(refresh),
      activity.onDidChange(refresh),
      { dispose: () => clearTimeout(this.ageing) },
    );
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const open = ticketIn(this.projects, document);
    if (!open || open.ticket.fault || !open.project.view.exists(open.file.path)) return [];
    const { project, ticket } = open;
    const errand = this.activity.on(open);
    const proof = proofOf(project.view, ticket, project.board.workOn(ticket.path)?.fingerprint);

    // "2 min ago" has to move on. VS Code asks again only for editors on screen, so this stops by itself.
    clearTimeout(this.ageing);
    if (proof.some(({ run }) => run)) this.ageing = setTimeout(() => this.changed.fire(), MINUTE_MS);
    return [
      ...headLenses(open, document.uri, errand),
      ...sectionLenses(open, document.uri, proof),
      ...proof.flatMap((criterion) => criterionLenses(open, document.uri, criterion, errand)),
    ];
  }
}
