import { Option } from '@commander-js/extra-typings';
import { dismiss, reply } from '../../core/tickets/blocked-messages';
import { assertMailbox, mailboxesOf, moveMessage, sendMessage } from '../../core/tickets/inbox';
import { baseName } from '../../ledger/model/paths';
import { type Message, MESSAGE_STATES, MESSAGE_TYPES, readMessages } from '../../ledger/records/message';
import { parseTimestamp } from '../../ledger/text/stamps';
import { formatAge } from '../../system/time';
import { type CommandSpec, ledgerIn, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { report } from '../support/output';

const MOVES = {
  claim: 'take an unread message, and print its new path',
  ack: 'mark a claimed message as dealt with',
  release: 'make a claimed message unread again',
} as const;

const ROLE = 'a mailbox, such as ct2-forge';

function describe({ to, state, type, from, ticket, timestamp, subject, name }: Message): string[] {
  const sent = parseTimestamp(timestamp);
  const facts = [state, `${type} from ${from} to ${to}`, ticket, sent ? formatAge(sent) : timestamp].filter(Boolean);
  return [subject, `  ${facts.join(' · ')}`, `  ${name}`];
}

export const inbox: CommandSpec = {
  summary: 'Send, list and claim the messages between roles',
  examples: [
    'ct2 inbox send ct2-forge --type clarification --ticket 014 --subject "Three retries"',
    'ct2 inbox list ct2-forge',
  ],
  define(parent) {
    parent
      .command('list')
      .description('list unread and claimed messages, oldest first')
      .argument('[role]', `${ROLE}; all of them by default`)
      .option('--all', 'also those that are dealt with')
      .option(...PROJECT_DIR_OPTION)
      .action((role, options) => {
        const ledger = ledgerIn(options.projectDir);
        const mailboxes = role === undefined ? mailboxesOf(ledger) : [assertMailbox(ledger, role)];
        const messages = readMessages(ledger, mailboxes, options.all ? MESSAGE_STATES : ['unread', 'claimed']);
        report(parent.opts(), { messages }, messages.length > 0 ? messages.flatMap(describe) : 'No messages.');
      });

    parent
      .command('send')
      .description('send a message, and print its path')
      .argument('<role>', ROLE)
      .requiredOption('--subject <text>', 'one line')
      .option('--body <text>', 'Markdown', '')
      .addOption(new Option('--type <type>', 'what kind of message').choices(MESSAGE_TYPES).default('info' as const))
      .option('--ticket <ticket>', 'the ticket that it is about')
      .option('--from <sender>', 'by default $CT2_ROLE, else "user"')
      .option(...PROJECT_DIR_OPTION)
      .action((to, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const role = process.env.CT2_ROLE?.replace(/^(ct2-)?(?=.)/, 'ct2-');
        const path = sendMessage(ledger, { ...options, to, from: options.from ?? (role || 'user') });
        report(parent.opts(), { path }, ledger.absolute(path));
      });

    parent
      .command('reply')
      .description('answer a message to helm with a clarification')
      .argument('<file>', "the message's file name")
      .requiredOption('--body <text>', 'the answer')
      .option(...PROJECT_DIR_OPTION)
      .action(async (file, options) => {
        await reply(writableLedgerIn(options.projectDir), baseName(file), options.body);
        report(parent.opts(), { replied: baseName(file) }, 'The clarification is sent.');
      });

    parent
      .command('dismiss')
      .description('settle a message to helm without an answer')
      .argument('<file>', "the message's file name")
      .option(...PROJECT_DIR_OPTION)
      .action(async (file, options) => {
        await dismiss(writableLedgerIn(options.projectDir), baseName(file));
        report(parent.opts(), { dismissed: baseName(file) }, 'It is dismissed.');
      });

    for (const move of Object.keys(MOVES) as (keyof typeof MOVES)[]) {
      parent
        .command(move)
        .description(MOVES[move])
        .argument('<role>', ROLE)
        .argument('<file>', "the message's file name")
        .option(...PROJECT_DIR_OPTION)
        .action(async (role, file, options) => {
          const ledger = writableLedgerIn(options.projectDir);
          const path = await moveMessage(ledger, move, role, file);
          report(parent.opts(), { path }, ledger.absolute(path));
        });
    }
  },
};
