/** The six things that must be settled before a planner is let loose. */
import fs from 'node:fs';
import { blocksOn, dismiss } from '../../core/tickets/blocked-messages';
import { fixedPartOf } from '../../core/tickets/touched-files';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { answersTo, isReachable, type Person, putQuestions } from '../../runtime/ask-person';
import { Halt, reportHalt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';

export const INPUTS = {
  target: { flag: '--target', question: 'Which part of the project?', options: [] },
  horizon: {
    flag: '--horizon',
    question: 'How far ahead should it plan?',
    options: ['today', 'this week', 'this quarter'],
  },
  stoppingRule: {
    flag: '--stopping-rule',
    question: 'When should it stop?',
    options: ['3 tickets', '5 tickets', '10 tickets', 'dry'],
  },
  qualityBar: {
    flag: '--quality-bar',
    question: 'Must each ticket have a bound check?',
    options: ['checked', 'sealable'],
  },
  sources: { flag: '--sources', question: 'What may it cite? "repository", or hosts with commas between', options: [] },
  sealPolicy: {
    flag: '--seal-policy',
    question: 'Seal the tickets, or leave them as drafts?',
    options: ['draft', 'seal'],
  },
};
export type Inputs = Record<keyof typeof INPUTS, string>;

const NAMES = Object.keys(INPUTS) as (keyof Inputs)[];
/** What "dry" is capped at. */
export const MOST_TICKETS = 50;

export const listIn = (text: string): string[] =>
  text
    .split(',')
    .map((each) => each.trim())
    .filter(Boolean);

/** The paths of a boundary, each of which must be there. Empty for the whole project. */
export function boundaryOf(ledger: Ledger, text: string): string[] {
  const entries = listIn(text).filter((entry) => !/^\.\/?$/.test(entry));
  const missing = entries.find(
    (entry) => entry.split(/[/\\]/).includes('..') || !fs.existsSync(ledger.absolute(fixedPartOf(entry) || '.')),
  );
  if (missing)
    throw new Refusal(
      'not-found',
      `There is no ${missing} in the project. Name a file or folder, or "." for all of it.`,
    );
  return entries;
}

export function ticketsWanted(rule: string): number {
  const count = /^(until )?dry$/i.test(rule.trim())
    ? MOST_TICKETS
    : Number(/^(\d+)( tickets?)?$/i.exec(rule.trim())?.[1]);
  if (count >= 1 && count <= MOST_TICKETS) return count;
  throw new Refusal(
    'usage',
    `The stopping rule is a number of tickets from 1 to ${MOST_TICKETS}, or "dry", and not "${rule}".`,
  );
}

export async function resolveInputs(
  context: RunContext,
  person: Person,
  objective: string,
  given: Partial<Inputs>,
): Promise<Inputs> {
  const { ledger } = context;
  const missing = NAMES.filter((name) => !given[name]?.trim());
  const answers =
    missing.length > 0 && isReachable(person)
      ? await answersTo(
          context,
          person,
          await putQuestions(
            context,
            'helm-auto-cx',
            missing.map((name) => INPUTS[name]),
          ),
        )
      : [];
  if (answers.length === missing.length) {
    for (const { name, cause } of blocksOn(ledger, '', 'helm-auto-cx'))
      if (cause === 'planner-inputs') await dismiss(ledger, name);
    return { ...given, ...Object.fromEntries(missing.map((name, at) => [name, answers[at]])) } as Inputs;
  }

  const flags = missing.map((name) => INPUTS[name].flag).join(', ');
  const halt = new Halt(
    'user_input_pending',
    `"${objective}" cannot be planned without ${flags}. Nothing was drafted or sealed.`,
    { tell: `The planner needs ${flags}`, cause: 'planner-inputs' },
  );
  reportHalt(ledger, 'helm-auto-cx', undefined, halt);
  throw halt;
}
