import * as z from 'zod/mini';
import { writePlan } from '../../agents/interactive/authoring';
import { checkAndTick, tickCriteria } from '../../app/check-and-tick';
import { startTicket } from '../../app/start-ticket';
import { submitTicket } from '../../app/submit-ticket';
import { workdirOf } from '../../core/git/files/workdir';
import { renderDigest } from '../../core/reviews/lessons';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { openForWriting } from '../../ledger/store/lock';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { checkJson, placeOf, problemLines, reworkOf } from './results';
import { defineTool, ticket } from './tool';

const BUILDERS = ['forge', 'assistant'] as const;

export const pickup = defineTool({
  name: 'pickup',
  description: 'Start the next ticket, or the one named, and check out its branch.',
  effect: 'writes',
  seats: BUILDERS,
  input: { ticket: z.optional(ticket) },
  async run({ ticket: query }, { ledger, warn }) {
    if (query !== undefined) new Catalog(ledger).find(query, ['backlog', 'rejected']);
    const { picked, passedOver, branch, notes, warnings } = await startTicket(ledger, { query, start: true });
    warnings.forEach(warn);
    if (!picked && query !== undefined) throw new Refusal('gate', `${query} cannot be picked up yet.`, passedOver);
    if (!picked) return { id: null, note: 'No ticket is ready.', passed_over: problemLines(passedOver) };
    const ticket = openTicket(ledger, picked.ticket.name);
    return {
      ...placeOf(ticket),
      round: ticket.round,
      branch,
      workdir: workdirOf(ledger, ticket),
      notes,
      text: ticket.text,
      lessons: renderDigest('forge', picked.lessons),
      rework: reworkOf(ledger, ticket),
    };
  },
});

export const plan = defineTool({
  name: 'plan',
  description:
    'Save this round\'s Markdown plan, before any edit. In rework, answer each blocker by its title under "## Rework Resolutions".',
  effect: 'writes',
  seats: BUILDERS,
  input: { ticket, plan: z.string() },
  async run(args, { ledger }) {
    const ticket = await writePlan(ledger, args.ticket, args.plan);
    const unanswered = reworkOf(ledger, ticket).flatMap(({ title, resolved }) => (resolved ? [] : title));
    return { path: paths.plan(ticket.id, ticket.round), unanswered_blockers: unanswered };
  },
});

export const check = defineTool({
  name: 'check',
  description:
    "Run a ticket's sealed checks, record them and tick what passes. A lens gets their results on the submitted code.",
  effect: 'runs',
  seats: [...BUILDERS, 'lens'],
  input: { ticket },
  async run(args, { ledger, lens, progress }) {
    const ticket = openTicket(ledger, args.ticket, [lens ? 'in-review' : 'in-progress']);
    const { results, ticked } = lens
      ? { results: await lens.check(ledger, ticket, progress), ticked: undefined }
      : await checkAndTick(openForWriting(ledger), ticket, progress);
    if (results.length === 0) return { results, note: 'No command is bound, so nothing was run.' };
    return { ok: results.every(({ ok }) => ok), results: results.map(checkJson), ticked };
  },
});

export const tick = defineTool({
  name: 'tick',
  description: 'Tick criteria by number, from 1. One with a check is ticked only if that passes now.',
  effect: 'runs',
  seats: BUILDERS,
  input: { ticket, criteria: z.array(z.int()) },
  async run({ ticket, criteria }, { ledger, progress }) {
    await tickCriteria(openForWriting(ledger), ticket, criteria, progress);
    return { ticked: criteria };
  },
});

export const submit = defineTool({
  name: 'submit',
  description:
    'Hand the ticket to its two reviewers. Commit first. It runs the gate and the checks, and pushes nothing.',
  effect: 'runs',
  seats: BUILDERS,
  input: { ticket },
  async run(args, { ledger, progress, warn }) {
    const { ticket, warnings } = await submitTicket(openForWriting(ledger), args.ticket, progress);
    problemLines(warnings).forEach(warn);
    return placeOf(ticket);
  },
});
