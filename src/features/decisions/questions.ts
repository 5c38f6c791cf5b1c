import { setTimeout as sleep } from 'node:timers/promises';
import { expiryEffects, livePages } from '../../core/tickets/canvas-expiry';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { capitalize } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { isAbout } from '../../ledger/records/canvas-files';
import {
  advance,
  assertPending,
  CANVAS_KIND,
  type Decision,
  DECISION_STATUSES,
  findDecision,
  listDecisions,
  newDecision,
  openDecision,
  saveEffect,
} from '../../ledger/records/decision';
import { commitEffects } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';

export interface Question {
  id: string;
  question: string;
  options: string[];
  secret: boolean;
  /** Any text answers it, and its options are suggestions. */
  isOpen: boolean;
}

/** The kind of question in which an agent asks leave to do something, and its answers as they are stored. */
export const PERMISSION_KIND = 'permission';
export const PERMISSION = { allow: 'Allow', always: 'Always Allow', deny: 'Deny' } as const;

export interface Asking {
  provider: string;
  role: string;
  question: string;
  options: string[];
  kind: string;
  ticket?: string;
  /** Several, to be answered together. */
  questions?: { question: string; options: string[] }[];
  free_text?: boolean;
  /** The first of the questions that it was asked with. */
  follows?: string;
  position?: number;
}

const asRecord = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value ? (value as Record<string, unknown>) : {};
const asText = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;

function optionsIn(options: unknown): string[] {
  const labelOf = (option: unknown) =>
    asText(option) ?? ['label', 'value', 'id'].map((key) => asText(asRecord(option)[key])).find(Boolean);
  return Array.isArray(options) ? options.flatMap((option) => labelOf(option) ?? []) : [];
}

/** Other tools may put several questions in one record. */
export function questionsOf({ fields }: Decision): Question[] {
  const several = Array.isArray(fields.questions) && fields.questions.length > 0;
  return (
    several ? (fields.questions as unknown[]).map(asRecord) : [{ ...fields, id: 'choice' } as Record<string, unknown>]
  ).map((each, index) => ({
    id: asText(each.id) || `choice_${index + 1}`,
    question: asText(each.question) ?? '',
    options: optionsIn(each.options),
    secret: each.secret === true,
    isOpen: fields.free_text === true,
  }));
}

export function ask(ledger: WritableLedger, { ticket, ...asking }: Asking): Promise<Decision> {
  if (asking.question.trim() === '') throw new Refusal('usage', 'The question is empty.');
  if (asking.kind === CANVAS_KIND) throw new Refusal('usage', 'A canvas is made with "ct2 helm-canvas generate".');
  const decision = newDecision({ ...asking, ticket: ticket ?? null });
  return withLedgerLock(ledger, () => {
    commitEffects(ledger, [saveEffect(decision)]);
    return decision;
  });
}

function pendingQuestion(ledger: Ledger, id: string): Decision {
  const decision = openDecision(ledger, id);
  if (decision.isCanvas) throw new Refusal('wrong-state', `${id} is a canvas. Use "ct2 helm-canvas recover".`);
  return assertPending(decision);
}

function assertOffered(choice: string, options: string[]): void {
  if (options.length === 0 ? choice.trim() !== '' : options.includes(choice)) return;
  const offered = options.map((option) => `"${option}"`).join(', ');
  throw new Refusal(
    'not-found',
    options.length === 0 ? 'The answer is empty.' : `"${choice}" is not one of the options: ${offered}.`,
  );
}

/** Takes one choice, or one for each question in order. Of several answers at once, exactly one is recorded. */
export function answer(ledger: WritableLedger, id: string, choices: string[]): Promise<Decision> {
  return withLedgerLock(ledger, () => {
    const pending = pendingQuestion(ledger, id);
    const questions = questionsOf(pending);
    const [choice = ''] = choices;
    if (choices.length <= 1)
      assertOffered(
        choice,
        questions.flatMap(({ options, isOpen }) => (isOpen ? [] : options)),
      );
    else if (choices.length === questions.length)
      questions.forEach(({ options }, index) => assertOffered(choices[index]!, options));
    else throw new Refusal('usage', `Give one choice, or one for each of its ${questions.length} questions.`);

    const byQuestion =
      choices.length > 1 ? Object.fromEntries(questions.map((each, index) => [each.id, choices[index]])) : undefined;
    const { decision, effects } = advance(pending, 'answered', { choice, choices: byQuestion });
    commitEffects(ledger, effects);
    return decision;
  });
}

/** A decision, and those that were asked in the same breath. */
export const askedWith = (ledger: Ledger, first: Decision): Decision[] => [
  first,
  ...(first.fields.free_text
    ? listDecisions(ledger, DECISION_STATUSES).filter((each) => each.text('follows') === first.id)
    : []
  ).sort((a, b) => Number(a.fields.position) - Number(b.fields.position)),
];

/** Takes a choice for each of their questions, in order. One that is settled already stays as it is. */
export async function answerTogether(ledger: WritableLedger, id: string, choices: string[]): Promise<void> {
  const [rest, decisions] = [[...choices], askedWith(ledger, openDecision(ledger, id))];
  for (const decision of decisions) {
    const own = rest.splice(0, questionsOf(decision).length);
    if (decisions.length === 1 || decision.status === 'pending') await answer(ledger, decision.id, own);
  }
}

export const askerOf = (decision: Decision): string =>
  capitalize(decision.text('role')?.replace(/^ct2-/, '') ?? 'an agent');

/** Expires a question, or a canvas with its page. A record that cannot be read moves as it is. */
export function withdraw(ledger: WritableLedger, id: string): Promise<Decision> {
  return withLedgerLock(ledger, () => {
    const found = findDecision(ledger, id);
    const decision = found?.isBroken ? found : openDecision(ledger, id);
    const pages = livePages(ledger).filter((page) => decision.status !== 'expired' && isAbout(decision, page));
    if (pages.length > 0) commitEffects(ledger, expiryEffects(ledger, pages));
    else if (assertPending(decision).isBroken)
      commitEffects(ledger, [{ do: 'rename', path: decision.path, to: paths.decision('expired', decision.id) }]);
    else commitEffects(ledger, advance(decision, 'expired').effects);
    return findDecision(ledger, decision.id)!;
  });
}

const POLL_MS = 200;

/** Resolves once it is answered or expired, or is still pending at the time limit. Polling three names beats watching a ledger. */
export async function waitForAnswer(
  ledger: Ledger,
  id: string,
  { timeoutMs = Infinity, signal }: { timeoutMs?: number; signal?: AbortSignal },
): Promise<Decision> {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(POLL_MS, undefined, { signal })) {
    const decision = openDecision(ledger, id);
    if (decision.status !== 'pending' || Date.now() >= deadline) return decision;
  }
}
