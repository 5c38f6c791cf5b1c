import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import type { FormCriterion } from '../../core/tickets/form';
import { PRIORITIES } from '../../ledger/model/vocabulary';
import { collect, PROJECT_DIR_OPTION, type BaseCommand } from './command';

/** The flags that `new` and `edit` share. A check belongs to the criterion before it, so those two fill `criteria`. */
export function sectionOptions(command: BaseCommand) {
  const criteria: FormCriterion[] = [];
  const bind = (check: string) => {
    if (criteria.length === 0) throw new InvalidArgumentError('Give the --criterion that it checks first.');
    criteria.at(-1)!.checks.push(check);
  };
  const withSections = command
    .addOption(new Option('--priority <priority>', 'its place in the backlog').choices(PRIORITIES))
    .option('--label <label>', 'a label to add; repeatable', collect)
    .option('--requirement <text>', 'what must be true; repeatable', collect)
    .option('--constraint <text>', 'what the work must not do; repeatable', collect)
    .option('--context <text>', 'why it is needed')
    .option('--criterion <text>', 'an acceptance criterion; repeatable', (text) => criteria.push({ text, checks: [] }))
    .option('--check <command>', 'a command that proves the criterion before it; repeatable', bind)
    .option('--file <path>', 'a file or folder that the work will change; repeatable', collect)
    .option('--depends-on <id>', 'a ticket that must be done first; repeatable', collect)
    .option(...PROJECT_DIR_OPTION);
  return { withSections, criteria };
}
