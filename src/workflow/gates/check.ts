import { errorsIn, inFile, type Problem, Refusal } from '../../ledger/problem';
import type { Ticket } from '../../ledger/tickets/ticket';

/** One line of an audit. `evidence` is the protocol's account of it, and `problems` ours: where, why and how to mend. */
export interface Check {
  name: string;
  ok: boolean;
  evidence: unknown;
  problems: Problem[];
}

export type Fault = Omit<Problem, 'code'>;

export function check(name: string, evidence: unknown, faults: Fault[] = []): Check {
  const problems = faults.map((fault) => ({ ...fault, code: name }));
  return { name, ok: errorsIn(problems).length === 0, evidence, problems };
}

/** Listed, and not enforced in this state. */
export const waived = ({ name, evidence }: Check): Check => check(name, evidence);

/** Our own checks are listed only when they fail, so that a passing report is the reference's. */
export const checkIfFailing = (name: string, faults: Fault[]): Check[] =>
  faults.length === 0
    ? []
    : [
        check(
          name,
          faults.map(({ line, message }) => ({ line, message })),
          faults,
        ),
      ];

export const problemsOf = (checks: Check[]): Problem[] => checks.flatMap(({ problems }) => problems);

/** `action` completes "cannot be …". */
export function refuseUnless(
  ticket: Ticket,
  action: string,
  problems: Problem[],
  code: 'gate' | 'unproven' = 'gate',
): void {
  const errors = errorsIn(problems);
  if (errors.length > 0)
    throw new Refusal(code, `${ticket.name} cannot be ${action} yet.`, inFile(ticket.path, errors));
}
