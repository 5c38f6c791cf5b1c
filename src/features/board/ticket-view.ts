/** All that the ticket panel shows, as plain data. Its text is untrusted. */
import { doubtsOf, isAcceptable } from '../../core/reviews/doubts';
import { summaryOf } from '../../core/reviews/draft';
import { lensStatuses, visibleSidecars } from '../../core/reviews/visibility';
import { blocksOn } from '../../core/tickets/blocked-messages';
import { type FormField, formOf, type TicketForm } from '../../core/tickets/form';
import { type CriterionProof, isJudgedOnWorkingFiles, proofOf } from '../../core/verify/criteria-proof';
import { describeTests } from '../../core/verify/run-wording';
import { describeProof } from '../../core/verify/wording';
import type { Work } from '../../core/verify/work';
import { idOf } from '../../ledger/model/paths';
import type { Problem } from '../../ledger/model/problem';
import { type LensStatus, type ProofState, type Side, SIDES } from '../../ledger/model/vocabulary';
import { Ledger } from '../../ledger/reader/ledger';
import { listDecisions } from '../../ledger/records/decision';
import { readMessages } from '../../ledger/records/message';
import { type Finding, readSidecars } from '../../ledger/records/sidecar';
import { fromProse } from '../../ledger/text/body';
import { Catalog } from '../../ledger/tickets/catalog';
import { SECTIONS, Ticket } from '../../ledger/tickets/ticket';
import { findingsFor } from '../authoring/findings';
import type { Scope } from '../authoring/overlap';
import { questionsOf } from '../decisions/questions';
import { pullRequestAddress } from '../github/pull-request';
import type { Card } from './card';
import { describeCard, type Surroundings } from './describe';
import { type HistoryEvent, historyOf } from './history';
import { DOUBT_LABELS } from './marks';

export interface Hint {
  /** Absent where it is about the file as a whole. */
  field?: FormField;
  message: string;
  /** It does not stop the seal. */
  isAdvice?: boolean;
}

export interface CriterionView {
  text: string;
  state: ProofState;
  checks: string[];
  isTicked: boolean;
  /** What its runs and trials showed, as a phrase. */
  outcome: string;
  assertion?: string;
  hasOutput: boolean;
}

export interface ReviewView {
  side: Side;
  round: number;
  status: LensStatus;
  author?: string;
  summary?: string;
  findings: Finding[];
}

/** With an `id` it is a decision to answer. Without one, a message answers it. */
export interface OpenQuestion {
  id?: string;
  text: string;
  options: string[];
}

export interface TicketView {
  card: Card;
  form: TicketForm;
  hints: Hint[];
  criteria: CriterionView[];
  doubts: { label: string; message: string; files: string[]; accepted: boolean; isAcceptable: boolean }[];
  reviews: ReviewView[];
  questions: OpenQuestion[];
  /** Messages that the builder has yet to take. */
  unread: string[];
  history: HistoryEvent[];
  pullRequest?: number;
}

const SECTION_FIELDS: Record<string, FormField> = {
  [SECTIONS.requirements]: 'requirements',
  [SECTIONS.constraints]: 'constraints',
  [SECTIONS.context]: 'context',
  [SECTIONS.criteria]: 'criteria',
  [SECTIONS.verification]: 'criteria',
};
const KEY_FIELDS: Record<string, FormField> = {
  title: 'title',
  priority: 'priority',
  'touched-files': 'files',
  'depends-on': 'dependsOn',
};

/** The gate speaks of Markdown, which a form does not have. */
const WHEN_EMPTY: Partial<Record<FormField, string>> = {
  requirements: 'Say what must be true when this is done.',
  constraints: 'Name at least one thing that the work must keep, or must not do.',
  context: 'Say in a sentence why this is needed.',
  criteria: 'Add at least one criterion: something that can be seen to hold.',
  files: 'Name the files or folders that will change.',
};

function fieldAt({ front, body }: Ticket, line: number): FormField | undefined {
  if (line <= front.closeLine) return KEY_FIELDS[front.fields.findLast((field) => field.line <= line)?.key ?? ''];
  return SECTION_FIELDS[body.sections.findLast((section) => section.line <= line)?.title ?? ''];
}

export function hintsOf(ticket: Ticket, problems: Problem[]): Hint[] {
  const form = formOf(ticket);
  const hints = problems.map(({ line, message, warning, path }): Hint => {
    const field = path ? undefined : fieldAt(ticket, line);
    return {
      field,
      message: (field && !warning && form[field].length === 0 && WHEN_EMPTY[field]) || message,
      isAdvice: warning,
    };
  });
  return [...new Map(hints.map((hint) => [hint.message, hint])).values()];
}

export function outcomeOf(proof: CriterionProof, work?: Work): string {
  const { state, commands, failedWithoutChange, run } = proof;
  if (commands.length === 0) return proof.checked ? 'ticked without a check' : 'no check, so the reviewers judge it';
  if (state === 'open' || state === 'claimed') return 'not run yet';
  if (state !== 'proven' || failedWithoutChange === undefined) return describeProof(proof, work);
  const trial = failedWithoutChange
    ? 'fails without the change, passes with it'
    : 'passes with the change, and also without it';
  return [trial, run?.tests && describeTests(run.tests)].filter(Boolean).join(' · ');
}

function reviewsOf(ledger: Ledger, ticket: Ticket): ReviewView[] {
  if (ticket.state === 'draft') return [];
  const isReworked = (ticket.state === 'in-progress' || ticket.state === 'backlog') && ticket.round > 0;
  const round = ticket.round - Number(isReworked && readSidecars(ledger, ticket.id, ticket.round).length === 0);
  const [sidecars, statuses] = [visibleSidecars(ledger, ticket, round), lensStatuses(ledger, ticket)];
  if (sidecars.length === 0 && ticket.state !== 'in-review') return [];
  // Whoever reads this may yet write the other review.
  const mayRead = ticket.state !== 'in-review' || sidecars.length === SIDES.length;
  return SIDES.map((side) => {
    const review = sidecars.find((each) => each.side === side);
    const status = round === ticket.round ? statuses[side] : (review?.verdict ?? 'pending');
    const told =
      review && mayRead ? { summary: fromProse(summaryOf(review)), findings: review.findings } : { findings: [] };
    return {
      side,
      round,
      status,
      author: review?.front.text('vendor') ? 'an agent' : review?.front.text('author'),
      ...told,
    };
  });
}

function questionsAbout(ledger: Ledger, { id, state }: Ticket): OpenQuestion[] {
  const decisions = listDecisions(ledger, ['pending']).filter(
    (each) => !each.isCanvas && idOf(each.text('ticket') ?? '') === id,
  );
  const single = decisions.flatMap((decision) => {
    const [first, second] = questionsOf(decision);
    return first && !second ? { id: decision.id, text: first.question, options: first.options } : [];
  });
  return [
    ...single,
    ...(state === 'done' ? [] : blocksOn(ledger, id, 'forge')).map(({ body }) => ({
      text: fromProse(body),
      options: [],
    })),
  ];
}

export function ticketViewOf(
  catalog: Catalog,
  ticket: Ticket,
  surroundings: Surroundings & { scopes: Scope[] },
): TicketView {
  const [{ ledger }, { work, scopes }] = [catalog, surroundings];
  const isSubmitted = !isJudgedOnWorkingFiles(ticket);
  return {
    card: describeCard(catalog, ticket, surroundings),
    form: formOf(ticket),
    hints: hintsOf(ticket, findingsFor(catalog, ticket, scopes)),
    criteria: proofOf(ledger, ticket, work?.fingerprint).map((proof) => ({
      text: fromProse(proof.label),
      state: proof.state,
      checks: proof.commands,
      isTicked: proof.checked,
      outcome: outcomeOf(proof, work),
      assertion: proof.state === 'failing' ? proof.run?.assertion : undefined,
      hasOutput: proof.run !== undefined,
    })),
    doubts: (isSubmitted ? doubtsOf(ledger, ticket) : []).map((doubt) => ({
      ...doubt,
      label: DOUBT_LABELS[doubt.code],
      isAcceptable: isAcceptable(doubt),
    })),
    reviews: reviewsOf(ledger, ticket),
    questions: questionsAbout(ledger, ticket),
    unread: readMessages(ledger, ['ct2-forge'], ['unread']).flatMap((message) =>
      message.from === 'user' && idOf(message.ticket ?? '') === ticket.id ? fromProse(message.body) : [],
    ),
    history: historyOf(ledger, ticket),
    pullRequest: pullRequestAddress(ticket)?.number,
  };
}
