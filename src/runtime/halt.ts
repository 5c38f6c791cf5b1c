import { EnvironmentFault } from '../core/git/setup/checkout';
import { raiseBlock } from '../core/tickets/blocked-messages';
import { type Problem, Refusal } from '../ledger/model/problem';
import type { WritableLedger } from '../ledger/reader/ledger';
import type { BlockCause } from '../ledger/records/message';

/** Where a role stops, in the protocol's words. */
export type WaitState = 'review_pending' | 'user_input_pending' | 'budget_limited' | 'blocked_by_policy';

export interface HaltOptions {
  /** It would stop any other ticket too. */
  isGeneral?: boolean;
  /** The subject of the blocked message that a person should get about it. */
  tell?: string;
  cause?: BlockCause;
  problems?: Problem[];
}

/** A role cannot go on. The message is the evidence. */
export class Halt extends Refusal {
  constructor(
    readonly state: Exclude<WaitState, 'review_pending'>,
    message: string,
    readonly options: HaltOptions = {},
  ) {
    super('agent', message, options.problems);
  }
}

/** Any other refusal is a rule or a tool in the way. Whatever is no refusal, such as a cancel, is thrown on. */
export function asHalt(error: unknown): Halt {
  if (error instanceof Halt) return error;
  if (error instanceof EnvironmentFault) {
    const tell = 'The checks cannot run in a fresh checkout';
    return new Halt('blocked_by_policy', error.message, { isGeneral: error.isGeneral, tell, cause: 'environment' });
  }
  if (!(error instanceof Refusal)) throw error;
  const message = [error.message, ...error.problems.map((problem) => problem.message)].join(' ');
  return new Halt('blocked_by_policy', message, { isGeneral: error.code === 'agent' });
}

/** Puts a halt in Needs You, if it asks for that. Returns the message's name. */
export const reportHalt = (
  ledger: WritableLedger,
  role: string,
  ticket: string | undefined,
  { options, message }: Halt,
) => options.tell && raiseBlock(ledger, { role, ticket, subject: options.tell, body: message, cause: options.cause });
