import { Option } from '@commander-js/extra-typings';
import {
  addLesson,
  LESSON_CATEGORIES,
  LESSON_READERS,
  LESSON_SCOPES,
  lessonsFor,
  listLessons,
  renderDigest,
  retireLesson,
} from '../../core/reviews/lessons';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import { collect, type CommandSpec, integer, ledgerIn, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { printJson, report } from '../support/output';

export const lesson: CommandSpec = {
  summary: 'Keep what earlier tickets taught, for whoever plans or builds the next',
  examples: [
    'ct2 lesson add --ticket 014 --category flaky-test --rule "Freeze the clock in export tests." --path "test/*"',
  ],
  define(parent) {
    const subcommand = (name: string, summary: string) =>
      parent
        .command(name)
        .description(summary)
        .option(...PROJECT_DIR_OPTION);

    subcommand('add', 'record a lesson')
      .requiredOption('--ticket <ticket>', 'where it came up')
      .addOption(new Option('--category <category>', 'its kind').choices(LESSON_CATEGORIES).makeOptionMandatory())
      .requiredOption('--rule <text>', 'what to do next time, in 200 characters or fewer')
      .option('--round <round>', 'the review round')
      .option('--source <path>', 'the review that raised it')
      .addOption(new Option('--scope <scope>', 'who it is for').choices(LESSON_SCOPES))
      .option('--path <glob>', 'the files that it is about; repeatable', collect)
      .action((options) => {
        const { id, lesson } = addLesson(writableLedgerIn(options.projectDir), { ...options, paths: options.path });
        const { category, scope, status } = lesson;
        report(parent.opts(), { ok: true, id, category, scope, status }, `${id} (${status})`);
      });

    subcommand('retire', 'stop showing a lesson')
      .requiredOption('--id <id>', 'any of its ids')
      .requiredOption('--reason <text>', 'why it no longer holds')
      .action(({ id, reason, projectDir }) => {
        retireLesson(writableLedgerIn(projectDir), id, reason);
        report(parent.opts(), { ok: true, retired: id, reason }, `Retired ${id}.`);
      });

    subcommand('digest', 'print the lessons that matter most to a role')
      .addOption(new Option('--role <role>', 'who reads it').choices(LESSON_READERS).makeOptionMandatory())
      .option('--ticket <ticket>', 'favour lessons about its touched files')
      .option('--touched-files <a,b>', 'or about these')
      .option('--max <count>', 'how many, 10 by default', integer)
      .action(({ role, ticket, touchedFiles, max, projectDir }) => {
        const ledger = ledgerIn(projectDir);
        const [file] = ticket ? new Catalog(ledger).matching(ticket) : [];
        const touched =
          touchedFiles?.split(',').map((each) => each.trim()) ?? (file && readTicket(ledger, file)?.touchedFiles) ?? [];
        const lessons = lessonsFor(ledger, role, touched, max === undefined ? undefined : Math.max(0, max));
        report(parent.opts(), { role, lessons }, renderDigest(role, lessons));
      });

    subcommand('list', 'print every lesson as JSON, retired ones too').action(({ projectDir }) =>
      printJson({ lessons: listLessons(ledgerIn(projectDir)) }),
    );
  },
};
