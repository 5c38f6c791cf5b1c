import * as z from 'zod/mini';
import { reconcile } from '../../core/lifecycle/reconcile';
import { Refusal } from '../../ledger/model/problem';
import { VERDICTS } from '../../ledger/model/vocabulary';
import { reviewerOf } from '../../ledger/records/sidecar';
import { openTicket } from '../../ledger/tickets/catalog';
import { problemLines } from './results';
import { defineTool, ticket } from './tool';

const Finding = z.strictObject({
  severity: z.enum(['BLOCKING', 'WARNING']),
  title: z.string(),
  detail: z.string(),
  file: z.optional(z.string()),
  line: z.optional(z.int().check(z.positive())),
});

export const review = defineTool({
  name: 'review',
  description:
    'Publish your review of a round, once and for good. Grade every criterion. To approve, "check" must have passed for you.',
  effect: 'writes',
  seats: ['lens'],
  input: {
    ticket,
    round: z.int(),
    verdict: z.enum(VERDICTS),
    summary: z.string(),
    grades: z.array(z.strictObject({ ac: z.int(), pass: z.boolean() })),
    findings: z.optional(z.array(Finding)),
    doubts: z.optional(z.array(z.strictObject({ code: z.string(), accept: z.boolean(), why: z.string() }))),
  },
  async run({ ticket: query, ...judgement }, { ledger, lens, client, warn }) {
    const ticket = openTicket(ledger, query, ['in-review']);
    const published = await lens!.publish(ledger, ticket, judgement, client);
    try {
      const result = await reconcile(ledger, ticket.id, ticket.round, reviewerOf(lens!.side));
      if (result.outcome === 'idle') return { published, note: result.reason };
      problemLines(result.warnings).forEach(warn);
      return { published, state: result.ticket.state };
    } catch (error) {
      // The review is in. A tool error would invite a second try.
      if (!(error instanceof Refusal)) throw error;
      return { published, note: error.message, problems: problemLines(error.problems) };
    }
  },
});
