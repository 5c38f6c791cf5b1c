/** A check is code, and its planner has read a stranger's text. So only the project's own commands run unseen. */
import { projectCommands } from '../../workflow/authoring/bind';
import { configBlock } from '../../workflow/repository-gates';
import { decide } from '../auto/decisions';
import type { Run } from '../auto/run';
import type { Proposal } from '../proposals';

const [RUN_THEM, LEAVE_UNBOUND] = ['Run them', 'Leave those criteria to the reviewers'];
const CHECKING_SCRIPT = /\b(test|lint|check|typecheck|build|pytest)\b/;
/** Names of tests and files, inside the project. No option, and nothing that a shell would act on. */
const PLAIN_WORD = /^(--|\w[\w/:@=+-]*(\.\w[\w/-]*)*)$/;

export function knownCommands({ ledger, profile }: Run): string[] {
  const scripts = projectCommands(ledger).filter(({ command }) => CHECKING_SCRIPT.test(command));
  const commands = [...profile.harness, ...scripts].map(({ command }) => command);
  return [...new Set([...commands, ...(configBlock(ledger, 'autoplan').checks ?? [])])];
}

/** The proposal, with no check that is neither known nor allowed by the user. */
export async function withSeenChecks(run: Run, proposal: Proposal): Promise<Proposal> {
  const isKnown = (check: string) =>
    knownCommands(run).some(
      (start) =>
        `${check} `.startsWith(`${start} `) &&
        check
          .slice(start.length)
          .split(' ')
          .every((word) => !word || PLAIN_WORD.test(word)),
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
