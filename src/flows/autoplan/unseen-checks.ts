/** A check is code, and its planner has read a stranger's text. So only the project's own commands run unseen. */
import { configBlock, suggestedGates } from '../../core/verify/repository-gates';
import type { Proposal } from '../plan/proposals';
import { decide } from '../supervisor/decisions';
import type { SupervisedRun } from '../supervisor/run';

const [RUN_THEM, LEAVE_UNBOUND] = ['Run them', 'Leave those criteria to the reviewers'];
/** What follows these only narrows what they run. After `make`, it would be another target. */
const TAKES_NAMES = /^((npm|pnpm|yarn|bun)( run)? test|pytest|cargo test|go test)\b[^;&|]*$/;
/** Names of tests and files, inside the project. No option, and nothing that a shell would act on. */
const PLAIN_WORD = /^(--|\w[\w/:@+-]*(\.\w[\w/-]*)*)$/;

const allowedStarts = ({ ledger }: SupervisedRun): string[] => configBlock(ledger, 'autoplan').checks ?? [];

export const knownCommands = (run: SupervisedRun): string[] => [
  ...new Set([
    ...[...run.profile.harness, ...suggestedGates(run.ledger)].map(({ command }) => command),
    ...allowedStarts(run),
  ]),
];

/** The proposal, with no check that is neither known nor allowed by the user. */
export async function withSeenChecks(run: SupervisedRun, proposal: Proposal): Promise<Proposal> {
  const starts = [...allowedStarts(run), ...knownCommands(run).filter((command) => TAKES_NAMES.test(command))];
  const isKnown = (check: string) =>
    knownCommands(run).includes(check) ||
    starts.some(
      (start) =>
        check.startsWith(`${start} `) &&
        check
          .slice(start.length + 1)
          .split(' ')
          .every((word) => PLAIN_WORD.test(word)),
    );
  const unseen = proposal.criteria.flatMap(({ check = '' }) => (check.trim() && !isKnown(check.trim()) ? check : []));
  if (unseen.length === 0) return proposal;
  const question = `The plan has checks that are not the project's own commands. May they run here?\n${unseen.join('\n')}`;
  if ((await decide(run, `checks:${unseen.join('\n')}`, { question, options: [RUN_THEM, LEAVE_UNBOUND] })) === RUN_THEM)
    return proposal;
  const criteria = proposal.criteria.map(({ text, check = '' }) =>
    unseen.includes(check) ? { text } : { text, check },
  );
  return { ...proposal, criteria };
}
