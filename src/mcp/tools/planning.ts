import * as z from 'zod/mini';
import { amendDraft } from '../../agents/interactive/authoring';
import { revise as reviseTicket } from '../../app/revise';
import { seal as sealTicket, sealAdvice, sealProblems } from '../../core/lifecycle/seal';
import { createTicket } from '../../core/tickets/create';
import { errorsIn, inFile } from '../../ledger/model/problem';
import { PRIORITIES } from '../../ledger/model/vocabulary';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { placeOf, problemLines } from './results';
import { defineTool, ticket } from './tool';

const texts = z.optional(z.array(z.string()));

export const draft = defineTool({
  name: 'draft',
  description:
    "Create a draft ticket or, given ticket, replace those parts of one. A criterion's commands are shell checks that prove it; files are what the work may touch.",
  effect: 'writes',
  seats: ['helm', 'assistant'],
  input: {
    ticket: z.optional(ticket),
    title: z.optional(z.string()),
    priority: z.optional(z.enum(PRIORITIES)),
    requirements: texts,
    constraints: texts,
    context: z.optional(z.string()),
    criteria: z.optional(z.array(z.strictObject({ text: z.string(), commands: texts }))),
    files: texts,
    depends_on: texts,
  },
  async run({ ticket: query, files: touchedFiles, depends_on: dependsOn, ...rest }, { ledger }) {
    const parts = { ...rest, touchedFiles, dependsOn };
    const ticket = await (query === undefined
      ? createTicket(ledger, { ...parts, title: parts.title ?? '' })
      : amendDraft(ledger, query, parts));
    return {
      ...placeOf(ticket),
      text: ticket.text,
      blocks_sealing: problemLines(inFile(ticket.path, errorsIn(sealProblems(new Catalog(ledger), ticket)))),
      advice: problemLines(sealAdvice(ledger, ticket)),
    };
  },
});

export const seal = defineTool({
  name: 'seal',
  description: 'Freeze a draft and its checks, and put it in the backlog. Show it to the user first.',
  effect: 'writes',
  seats: ['helm', 'assistant'],
  input: { ticket },
  async run(args, { ledger }) {
    const { ticket, advice } = await sealTicket(ledger, args.ticket);
    return { ...placeOf(ticket), advice: problemLines(advice) };
  },
});

/** Not for an assistant, which could soften the checks that it is failing. An escalated ticket waits for a person. */
export const revise = defineTool({
  name: 'revise',
  description: 'Return a backlog or rejected ticket to draft, archiving its baseline, plans and reviews.',
  effect: 'undoes',
  seats: ['helm'],
  input: { ticket },
  async run(args, { ledger }) {
    const { name, state } = openTicket(ledger, args.ticket, ['backlog', 'rejected']);
    const { ticket, archive } = await reviseTicket(ledger, name, state === 'backlog' ? 'backlog' : 'rejected');
    return { ...placeOf(ticket), archive };
  },
});
