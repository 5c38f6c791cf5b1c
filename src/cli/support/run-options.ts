import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { once } from 'node:events';
import { MOST_PARALLEL } from '../../ledger/config/settings';
import type { WritableLedger } from '../../ledger/reader/ledger';
import type { Person } from '../../runtime/ask-person';
import { RunContext, type RunContextOptions } from '../../runtime/run-context';
import { plainText } from '../../system/terminal-text';
import { print } from './output';
import { checkProgress, followTicket } from './progress';
import { askLine, isInteractive } from './prompt';
import { withoutLiveLines } from './terminal';

/** The exit code of a role that stopped short, with its reason on record. */
export const STOPPED = 5;

export function positive(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

export const minutesCap = () => new Option('--max-minutes <minutes>', 'stop after this long').argParser(positive);
export const tokensCap = () => new Option('--max-tokens <tokens>', 'stop after this many tokens').argParser(positive);
export const usdCap = () =>
  new Option('--max-usd <dollars>', 'stop after this cost, where agents report it').argParser(positive);

const MOST_EXPLORERS = 8;

export const explorersOption = () =>
  new Option('--explorers <count>', 'look for work with several read-only agents at once').argParser((text) => {
    if (/^\d$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_EXPLORERS) return Number(text);
    throw new InvalidArgumentError(`It must be from 1 to ${MOST_EXPLORERS}.`);
  });

interface Flags {
  json?: boolean;
  wait?: boolean;
  goal?: string;
  maxMinutes?: number;
  maxTokens?: number;
  maxUsd?: number;
}

export function runContextFor(ledger: WritableLedger, flags: Flags, more: RunContextOptions = {}): RunContext {
  const caps = { minutes: flags.maxMinutes, tokens: flags.maxTokens, usd: flags.maxUsd };
  return new RunContext(ledger, {
    progress: checkProgress(flags),
    follow: followTicket(flags),
    // Under the editor, Needs You is the place to ask.
    person: personAt({ ...flags, wait: flags.wait ?? Boolean(process.env.CT2_REPORT_FILE) }),
    caps,
    goal: flags.goal,
    ...more,
  });
}

async function promptFor(question: string, options: string[], signal: AbortSignal): Promise<string | undefined> {
  print([question, ...options.map((option, at) => `  ${at + 1}  ${option}`)].join('\n'));
  // After that, the question still waits in Needs You.
  for (let tries = 0; tries < 5 && !signal.aborted; tries++) {
    const typed = (
      await askLine(plainText(options.length > 0 ? `Choose 1 to ${options.length}: ` : '> '), signal)
    ).trim();
    const choice = options.length > 0 ? (options[Number(typed) - 1] ?? options.find((each) => each === typed)) : typed;
    if (choice) return choice;
  }
  if (!signal.aborted) print('Waiting for your answer in Needs You. Ctrl+C stops, and keeps the question.');
  return undefined;
}

let lastPrompt: Promise<unknown> = Promise.resolve();

/** Several builders may ask at once, and there is one terminal. */
function promptInTurn(...[question, options, signal]: Parameters<typeof promptFor>): Promise<string | undefined> {
  const asked = lastPrompt.then(() =>
    signal.aborted ? undefined : withoutLiveLines(() => promptFor(question, options, signal)),
  );
  lastPrompt = asked.catch(() => undefined);
  return whenNotWithdrawn(asked, signal);
}

const whenNotWithdrawn = <T>(asked: Promise<T>, signal: AbortSignal): Promise<T | undefined> =>
  Promise.race([asked, once(signal, 'abort').then(() => undefined)]);

/** `--wait` leaves the questions to the panel. */
export const personAt = (flags: { json?: boolean; wait?: boolean }): Person =>
  flags.wait ? { wait: true } : { prompt: isInteractive(flags) ? promptInTurn : undefined };

export const PUSH = ['--push', 'push each ticket, and open its pull request, before submitting it'] as const;

export const parallelOption = (description: string) =>
  new Option('--parallel <count>', description).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_PARALLEL) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${MOST_PARALLEL}.`);
  });
