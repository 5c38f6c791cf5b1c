import { paths } from '../../ledger/model/paths';
import { type Problem, Refusal } from '../../ledger/model/problem';
import type { State } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { type CanvasStage, pagePath, pagesIn, readOutcome, subjectOf } from '../../ledger/records/canvas-files';
import { type Decision, DECISION_STATUSES, listDecisions, openDecision } from '../../ledger/records/decision';
import type { Catalog } from '../../ledger/tickets/catalog';
import { unbindable } from '../../ledger/tickets/criteria';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';
import { blockersOf } from '../board/describe';
import { hintsOf } from '../board/ticket-view';
import { keptCriteria, type Plan, planFromAnswer } from './plan';
import { Canvas } from './spec';
import type { CanvasProposal } from './token';

export interface DraftStatus {
  name: string;
  title: string;
  /** Absent when the file has gone. */
  place?: { state: State; path: string };
  /** Its seal gate, while it is a draft. */
  problems: Problem[];
}

/** A canvas and all that has come of it. */
export interface CanvasView extends CanvasProposal {
  stage: CanvasStage;
  /** Absent until it is answered. */
  answer?: { plan: Plan; overrides: string[]; openItems: { text: string; settled?: { note?: string } }[] };
  drafts: DraftStatus[];
  /** What holds back the Seal button. */
  waitingFor: string[];
}

const textsIn = (value: unknown): string[] =>
  Array.isArray(value) ? value.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))) : [];

export function canvasTitle(decision: Decision): string {
  const title = (decision.fields.canvas as { title?: unknown } | null | undefined)?.title;
  return (typeof title === 'string' && title) || (decision.text('ticket') ?? decision.id);
}

export function proposalOf(decision: Decision): CanvasProposal {
  const subject = subjectOf(decision);
  const { data: canvas } = Canvas.safeParse(decision.fields.canvas);
  if (!subject || !canvas)
    throw new Refusal('unreadable', `${decision.path} is not a canvas that can be shown. Generate it again.`);
  return { decision: decision.id, ...subject, nonce: decision.text('nonce') ?? '', canvas };
}

/** The tickets that came of a canvas: those made from it or, where helm wrote one itself since the answer, that one. */
function draftsOf(
  catalog: Catalog,
  names: string[],
  { ticket: stem, canvas }: CanvasProposal,
  answeredAt: string,
): DraftStatus[] {
  const ticketNamed = (name: string) => {
    const file = catalog.matching(name).find((each) => each.name === name);
    return file && readTicket(catalog.ledger, file);
  };
  const followsAnswer = ({ state, sealed, front }: Ticket) =>
    state === 'draft' ? !canvas.from_draft && (front.text('created') ?? '') > answeredAt : sealed >= answeredAt;
  const own = names.length === 0 ? ticketNamed(`${stem}.md`) : undefined;
  return (own && followsAnswer(own) ? [own.name] : names).map((name): DraftStatus => {
    const ticket = ticketNamed(name);
    if (!ticket) return { name, title: name, problems: [] };
    const { title, state, path } = ticket;
    return {
      name,
      title,
      place: { state, path },
      problems:
        state === 'draft'
          ? blockersOf(catalog, ticket).map((problem) => ({
              ...problem,
              message: hintsOf(ticket, [problem])[0]!.message,
            }))
          : [],
    };
  });
}

const uncheckedItems = (plan: Plan): string[] =>
  keptCriteria(plan)
    .filter(({ check }) => check.trim() !== '' && unbindable(check))
    .map(({ text, check }) => `"${text}" has no check, since one must be a line with no backtick: ${check}`);

export function canvasViewOf(catalog: Catalog, decision: Decision): CanvasView {
  const { ledger } = catalog;
  const proposal = proposalOf(decision);
  const { ticket, round, canvas } = proposal;
  const { status, fields } = decision;
  const isUnfiled =
    ledger.exists(pagePath('answered', ticket, round)) || ledger.exists(pagePath('open', ticket, round));
  const stage = status === 'pending' ? 'open' : status === 'expired' ? 'expired' : isUnfiled ? 'answered' : 'sealed';
  if (!('answered_at' in fields)) return { ...proposal, stage, drafts: [], waitingFor: ['It has not been confirmed.'] };

  const outcome = readOutcome(ledger, decision);
  const plan = planFromAnswer(canvas, { ...(fields.answer as object) });
  const openItems = [...textsIn(fields.open_items), ...uncheckedItems(plan)].map((text, index) => ({
    text,
    settled: outcome.settled[index],
  }));
  const answer = { plan, overrides: textsIn(fields.overrides), openItems };
  const drafts = draftsOf(catalog, outcome.drafts, proposal, decision.text('answered_at') ?? '');
  const waitingFor = [
    ...(drafts.some(({ place }) => place) ? [] : ['Create the drafts first.']),
    ...openItems.flatMap(({ text, settled }, index) => (settled ? [] : `Resolve or waive item ${index + 1}: ${text}.`)),
    ...drafts.filter(({ problems }) => problems.length > 0).map(({ name }) => `${name} does not pass its seal gate.`),
  ];
  return { ...proposal, stage, answer, drafts, waitingFor };
}

export function answeredCanvas(
  catalog: Catalog,
  id: string,
): { decision: Decision; view: CanvasView; answer: NonNullable<CanvasView['answer']> } {
  const decision = openDecision(catalog.ledger, id);
  const view = canvasViewOf(catalog, decision);
  if (view.stage === 'answered' && view.answer) return { decision, view, answer: view.answer };
  throw new Refusal(
    'wrong-state',
    `This canvas is ${view.stage}. Only one that is confirmed and not yet sealed can be worked on.`,
  );
}

/** From page names alone, so that a lens can ask often. */
export const hasCanvas = (ledger: Ledger, { stem, front }: Ticket): boolean =>
  front.text('canvas') !== undefined ||
  ledger.exists(`${paths.canvases}/sealed/${stem}`) ||
  ['open', 'answered', 'expired'].some((stage) => pagesIn(ledger, stage).some(({ ticket }) => ticket === stem));

/** Newest first. */
export const canvasesOf = (ledger: Ledger, { stem, front }: Ticket): Decision[] =>
  listDecisions(ledger, DECISION_STATUSES)
    .filter(
      (decision) => decision.isCanvas && (decision.text('ticket') === stem || decision.id === front.text('canvas')),
    )
    .reverse();
