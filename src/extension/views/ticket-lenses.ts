import * as vscode from 'vscode';
import { planPath } from '../../core/reviews/plan';
import { blockersOfLastRound } from '../../core/reviews/rework';
import { type Move, MOVES, movesFrom } from '../../core/tickets/move-table';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { type CriterionProof, proofOf } from '../../core/verify/criteria-proof';
import { blockersFor, OFFERS, offersOf } from '../../features/board/card';
import { describeCard } from '../../features/board/describe';
import { hasCanvas } from '../../features/canvas/view';
import { inPlainWords } from '../../ledger/model/plain-words';
import { SIDES, STATE_NAMES } from '../../ledger/model/vocabulary';
import { readBaseline } from '../../ledger/records/baseline';
import { readSidecars } from '../../ledger/records/sidecar';
import { plural } from '../../ledger/text/lines';
import { SECTIONS } from '../../ledger/tickets/ticket';
import { lens, type OpenTicket, TICKET_FILES, ticketIn } from '../editor/documents';
import type { BusyTicket, BusyTickets } from '../moves/busy-tickets';
import { MOVE_COMMANDS, OFFER_COMMANDS } from '../moves/commands';
import type { Projects } from '../projects/projects';
import { criterionLenses } from '../proof/criterion-lenses';
import { Owner } from '../ui/disposables';
import { inert, shorten } from '../ui/text';

const MOVE_ICONS: Record<Move, string> = {
  seal: 'lock',
  pickup: 'play',
  submit: 'send',
  review: 'eye',
  resume: 'debug-continue',
  'put-back': 'reply',
  'send-back': 'reply',
  revise: 'edit',
};
const MINUTE_MS = 60_000;

/** Above the ticket: its next move first, then what it needs for that, then the ways back. */
function headLenses(
  { project, ticket }: OpenTicket,
  uri: vscode.Uri,
  busyTicket: BusyTicket | undefined,
): vscode.CodeLens[] {
  const { board, view, readOnly } = project;
  const head = (title: string, command?: string, tooltip?: string) => lens(1, title, command, [uri], tooltip);
  const card = describeCard(board.catalog, ticket, {
    work: board.workOn(ticket.path),
    landings: board.landings,
    movedOn: board.movedOn,
  });
  const marks = [
    head('Open panel', 'ct2.showTicket'),
    ...card.marks.map(({ label, detail }) => head(inert(inPlainWords(label)), '', detail)),
    ...(hasCanvas(view, ticket) ? [head('Canvas', 'ct2.showCanvas')] : []),
    ...(ticket.state === 'draft' ? [] : [head('History', 'ct2.showHistory')]),
  ];
  if (readOnly) return [head(`$(lock) ${STATE_NAMES[ticket.state]}, read-only`, '', readOnly), ...marks];
  if (busyTicket?.doing) return [head(`$(loading~spin) ${busyTicket.doing}…`)];

  const [next, ...waysBack] = movesFrom(ticket.state);
  const changes = ['rejected', 'escalated', 'done'].includes(ticket.state)
    ? [head('Show changes', 'ct2.showSubmitted')]
    : [];
  const offers = offersOf(card).map((offer) => head(OFFERS[offer], OFFER_COMMANDS[offer]));
  if (!next) return [head('$(pass) Done'), ...offers, ...changes, ...marks];
  const rework = ticket.state === 'in-progress' ? blockersOfLastRound(view, ticket) : [];
  const resolved = rework.filter((blocker) => blocker.resolved).length;
  const moveLens = (move: Move) => head(`$(${MOVE_ICONS[move]}) ${MOVES[move].label}`, MOVE_COMMANDS[move]);
  const blockers = next === 'review' ? card.blockers : blockersFor(card, next);
  const why =
    blockers.length === 1
      ? inert(shorten(inPlainWords(blockers[0]!.message), 60))
      : `${plural(blockers.length, 'thing')} to do first`;
  const isReviewed = next === 'review' && readSidecars(view, ticket.id, ticket.round).length === SIDES.length;
  return [
    isReviewed ? head('$(law) Apply the reviews', 'ct2.reconcile') : moveLens(next),
    ...(blockers.length > 0
      ? [head(`$(circle-slash) ${why}`, 'ct2.showBlockers', blockers.map(({ message }) => message).join('\n'))]
      : []),
    ...(ticket.state === 'in-progress'
      ? [head(planPath(view, ticket) ? 'Open plan' : 'Start plan', 'ct2.startPlan')]
      : []),
    ...(rework.length > 0
      ? [lens(1, `${resolved} of ${plural(rework.length, 'blocker')} resolved`, 'ct2.rework.focus')]
      : []),
    ...offers,
    ...waysBack.map(moveLens),
    ...changes,
    ...marks,
  ];
}

function sectionLenses({ project, ticket }: OpenTicket, uri: vscode.Uri, proof: CriterionProof[]): vscode.CodeLens[] {
  const line = ticket.lineOfSection(SECTIONS.criteria);
  if (project.readOnly || proof.every(({ commands }) => commands.length === 0)) return [];
  if (ticket.state === 'backlog') return [lens(line, '$(run-all) Run checks before starting', 'ct2.runChecks', [uri])];
  if (ticket.state === 'done') return [lens(line, "$(run-all) Recheck on today's code", 'ct2.recheck', [uri])];
  return ticket.state === 'in-progress' ? [lens(line, '$(run-all) Run all checks', 'ct2.runChecks', [uri])] : [];
}

function driftLenses({ project, ticket }: OpenTicket, uri: vscode.Uri): vscode.CodeLens[] {
  const problems =
    ticket.state === 'draft' ? [] : matchesBaseline(ticket, readBaseline(project.view, ticket.id)).problems;
  return problems.flatMap(({ fix }) => {
    const line = fix && Math.min(fix.edits[0]!.line, ticket.lines.length);
    if (!line) return [];
    const restore = project.readOnly ? [] : [lens(line, 'Restore', 'ct2.restoreSealed', [uri])];
    return [lens(line, '$(diff) Show diff against sealed', 'ct2.diffSealed', [uri]), ...restore];
  });
}

export class TicketLenses extends Owner implements vscode.CodeLensProvider {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeCodeLenses = this.changed.event;
  private ageing: NodeJS.Timeout | undefined;

  constructor(
    private readonly projects: Projects,
    private readonly busy: BusyTickets,
  ) {
    super();
    const refresh = () => this.changed.fire();
    this.own(
      vscode.languages.registerCodeLensProvider(TICKET_FILES, this),
      projects.onDidChange(refresh),
      projects.onDidTouch(refresh),
      busy.onDidChange(refresh),
      { dispose: () => clearTimeout(this.ageing) },
    );
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const open = ticketIn(this.projects, document);
    if (!open || open.ticket.fault || !open.project.view.exists(open.file.path)) return [];
    const { project, ticket } = open;
    const busyTicket = this.busy.on(open);
    const proof = proofOf(project.view, ticket, project.board.workOn(ticket.path)?.fingerprint);

    // "2 min ago" has to move on. VS Code asks again only for editors on screen, so this stops by itself.
    clearTimeout(this.ageing);
    if (proof.some(({ run }) => run)) this.ageing = setTimeout(() => this.changed.fire(), MINUTE_MS);
    return [
      ...headLenses(open, document.uri, busyTicket),
      ...driftLenses(open, document.uri),
      ...sectionLenses(open, document.uri, proof),
      ...proof.flatMap((criterion) => criterionLenses(open, document.uri, criterion, busyTicket)),
    ];
  }
}
