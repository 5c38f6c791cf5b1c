/** The tools that every role has. */
import * as z from 'zod/mini';
import { awaitsLens, lensView } from '../../agents/interactive/lens-view';
import { acknowledgeMail, mailFor, sendMail } from '../../agents/interactive/mail';
import { planPath } from '../../core/reviews/plan';
import { visibleSidecars } from '../../core/reviews/visibility';
import { detailsOf } from '../../features/board/details';
import { firstTickets } from '../../features/board/first-tickets';
import { Refusal } from '../../ledger/model/problem';
import { STATES } from '../../ledger/model/vocabulary';
import { Catalog } from '../../ledger/tickets/catalog';
import { reworkOf } from './results';
import { defineTool, EVERYONE, ticket } from './tool';

const SHOWN = { tickets: 25, done: 5, messages: 10, events: 15, body: 2000 };

export const status = defineTool({
  name: 'status',
  description: 'List the tickets by state, and the messages that wait for you. Start here.',
  effect: 'reads',
  seats: EVERYONE,
  input: {},
  run(_, { ledger, role, lens }) {
    const catalog = new Catalog(ledger);
    const tickets = lens
      ? [...catalog.tickets(['in-review'])].filter((each) => awaitsLens(ledger, each, lens.side))
      : STATES.flatMap((state) => firstTickets(catalog, state, state === 'done' ? SHOWN.done : SHOWN.tickets));
    return {
      role,
      counts: Object.fromEntries(STATES.map((state) => [state, catalog.names(state).length])),
      [lens ? 'awaiting_your_review' : 'tickets']: tickets.map(({ id, title, state, priority, fault }) => ({
        id,
        title,
        state,
        priority,
        broken: fault?.message,
      })),
      messages: mailFor(ledger, role)
        .slice(0, SHOWN.messages)
        .map(({ name, from, type, ticket, subject, body }) => ({
          name,
          from,
          type,
          ticket,
          subject,
          body: body.slice(0, SHOWN.body),
        })),
    };
  },
});

export const show = defineTool({
  name: 'show',
  description:
    'Read a ticket by id, with its plan, proof, reviews and what blocks its next move. A lens gets the diff.',
  effect: 'reads',
  seats: EVERYONE,
  input: { ticket },
  async run(args, { ledger, lens, warn }) {
    const catalog = new Catalog(ledger);
    if (lens) return lensView(ledger, catalog.open(args.ticket), lens.side);
    const ticket = catalog.read(args.ticket);
    const { data, history } = await detailsOf(catalog, ticket, warn);
    const plan = planPath(ledger, ticket);
    return {
      ...data,
      history: history.slice(-SHOWN.events),
      text: ticket.text,
      plan: plan && ledger.readIfAble(plan),
      // Until both are in, whoever reads this may yet pass one to the other reviewer.
      reviews: ticket.state === 'in-review' ? undefined : visibleSidecars(ledger, ticket).map(({ text }) => text),
      rework: reworkOf(ledger, ticket),
    };
  },
});

export const message = defineTool({
  name: 'message',
  description:
    'Write to helm (helm: to forge); set blocked if a person must decide. Or settle a message of yours by name; helm may add a body as its answer.',
  effect: 'writes',
  seats: EVERYONE,
  input: {
    subject: z.optional(z.string()),
    body: z.optional(z.string()),
    ticket: z.optional(ticket),
    blocked: z.optional(z.boolean()),
    settle: z.optional(z.string()),
  },
  async run({ subject = '', body, ticket, blocked, settle }, { ledger, role }) {
    if (settle === undefined)
      return {
        sent: sendMail(ledger, role, { subject, body: body ?? '', ticket, type: blocked ? 'blocked' : 'info' }),
      };
    if (subject) throw new Refusal('usage', 'Send a message or settle one, each in a call of its own.');
    await acknowledgeMail(ledger, role, settle, body);
    return { settled: settle };
  },
});
