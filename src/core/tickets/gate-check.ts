import { errorsIn, inFile, type Problem, Refusal } from '../../ledger/model/problem';
import type { Ticket } from '../../ledger/tickets/ticket';

/** One line of an audit. `evidence` is the protocol's account of it, and `problems` ours: where, why and how to fix. */
export interface GateCheck {
  name: string;
  ok: boolean;
  evidence: unknown;
  problems: Problem[];
}

export type GateFault = Omit<Problem, 'code'>;

export function gateCheck(name: string, evidence: unknown, faults: GateFault[] = []): GateCheck {
  const problems = faults.map((fault) => ({ ...fault, code: name }));
  return { name, ok: errorsIn(problems).length === 0, evidence, problems };
}

/** Listed, and not enforced in this state. */
export const waived = ({ name, evidence }: GateCheck): GateCheck => gateCheck(name, evidence);

/** Our own checks are listed only when they fail, so that a passing report is the reference's. */
export const checkIfFailing = (name: string, faults: GateFault[]): GateCheck[] =>
  faults.length === 0
    ? []
    : [
        gateCheck(
          name,
          faults.map(({ line, message }) => ({ line, message })),
          faults,
        ),
      ];

export const problemsOf = (checks: GateCheck[]): Problem[] => checks.flatMap(({ problems }) => problems);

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
