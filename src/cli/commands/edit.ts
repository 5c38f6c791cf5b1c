import { Option } from '@commander-js/extra-typings';
import { editAndReseal } from '../../app/revise';
import { editTicket, reorderTicket } from '../../core/tickets/edit';
import { formOf, type TicketForm } from '../../core/tickets/form';
import { keepChecks } from '../../core/tickets/keep-checks';
import { summarise } from '../../core/tickets/summary';
import { Refusal } from '../../ledger/model/problem';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { collect, TICKET, writableLedgerIn, type CommandSpec } from '../support/command';
import { report, warn } from '../support/output';
import { sectionOptions } from '../support/section-options';

export const edit: CommandSpec = {
  summary: "Change a ticket's title, priority, labels or order, or the sections of a draft",
  examples: [
    'ct2 edit 014 --priority high --label upload',
    'ct2 edit 014 --before 011',
    'ct2 edit 014 --add --criterion "It gives up after three tries" --reseal',
  ],
  define(command) {
    const { withSections, criteria } = sectionOptions(command);
    return withSections
      .argument(...TICKET)
      .option('--title <title>', 'its new title')
      .option('--remove-label <label>', 'a label to take off; repeatable', collect)
      .addOption(new Option('--before <ticket>', 'put it just above this one in the backlog').conflicts('after'))
      .option('--after <ticket>', 'put it just below this one')
      .option('--add', 'add to each list that is given, and do not replace it')
      .option('--reseal', 'change a sealed ticket, and seal it again')
      .action(async (query, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const ticket = openTicket(ledger, query);
        const { title, priority, context, label, removeLabel, before, after } = options;
        if (priority && (before ?? after) !== undefined)
          throw new Refusal(
            'usage',
            'A place in the backlog decides the priority too. Give either --priority, or --before or --after.',
          );
        const now = formOf(ticket);
        const isReplacing = criteria.length > 0 && !options.add && (ticket.state === 'draft' || options.reseal);
        const kept = isReplacing ? keepChecks(now.criteria, criteria) : { criteria, notes: [] };
        const list = <Item>(old: Item[], given?: Item[]) =>
          given?.length ? (options.add ? [...old, ...given] : given) : undefined;
        const change: Partial<TicketForm> = {
          title,
          priority,
          context,
          labels:
            (label ?? removeLabel) && [...now.labels, ...(label ?? [])].filter((each) => !removeLabel?.includes(each)),
          requirements: list(now.requirements, options.requirement),
          constraints: list(now.constraints, options.constraint),
          criteria: list(now.criteria, kept.criteria),
          files: list(now.files, options.file),
          dependsOn: list(now.dependsOn, options.dependsOn),
        };
        const [anchor, isChanged] = [before ?? after, Object.values(change).some((value) => value !== undefined)];
        if (!isChanged && anchor === undefined)
          throw new Refusal(
            'usage',
            'Say what to change, as in "ct2 edit 014 --priority high". --help lists the rest.',
          );
        // So that a mistyped id changes nothing.
        if (anchor !== undefined)
          for (const each of [ticket.name, anchor]) new Catalog(ledger).find(each, ['backlog', 'rejected']);
        if (options.reseal && ticket.state !== 'draft') await editAndReseal(ledger, ticket.name, change);
        else if (isChanged) await editTicket(ledger, ticket.name, change);
        if (anchor !== undefined)
          await reorderTicket(ledger, ticket.name, before === undefined ? 'after' : 'before', anchor);
        const edited = openTicket(ledger, ticket.name);
        kept.notes.forEach(warn);
        if (anchor !== undefined && edited.priority !== ticket.priority)
          warn(`To take that place, ${ticket.id} went from ${ticket.priority} to ${edited.priority} priority.`);
        report(options, summarise(new Catalog(ledger), edited), `Changed ${edited.path}`);
      });
  },
};
