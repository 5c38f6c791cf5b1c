import * as z from 'zod/mini';
import type { CheckResult } from '../../core/verify/run-checks';
import { describeRun, detailOf } from '../../core/verify/run-wording';
import { VERDICTS } from '../../ledger/model/vocabulary';
import { type Finding, SEVERITIES } from '../../ledger/records/sidecar';
import type { Ticket } from '../../ledger/tickets/ticket';

const filled = z.string().check(z.regex(/\S/));

export const ReviewAnswer = z.object({
  verdict: z.enum(VERDICTS),
  summary: filled,
  grades: z.array(z.object({ ac: z.int(), pass: z.boolean() })),
  doubts: z.optional(z.array(z.object({ code: z.string(), accept: z.boolean(), why: z.string() }))),
  findings: z.array(
    z.object({
      severity: z.enum(SEVERITIES),
      title: filled,
      detail: z.string(),
      file: z.optional(z.string()),
      line: z.optional(z.int()),
    }),
  ),
});
export type ReviewAnswer = z.infer<typeof ReviewAnswer>;

export function reviewFaults(
  { criteria }: Ticket,
  { verdict, grades, findings }: ReviewAnswer,
  checks: CheckResult[],
): string[] {
  const unknown = grades.filter(({ ac }) => !criteria[ac - 1]).map(({ ac }) => `The ticket has no AC${ac}.`);
  if (verdict !== 'approved') return unknown;
  const objects = grades.some(({ pass }) => !pass) || findings.some(({ severity }) => severity === 'BLOCKING');
  // A run of its check is a grade.
  const ungraded = criteria.filter(({ number }) => ![...grades, ...checks].some(({ ac }) => ac === number));
  return [
    ...unknown,
    ...(objects ? ['An approval cannot fail a criterion or hold a BLOCKING finding.'] : []),
    ...ungraded.map(({ number }) => `AC${number} has no check, so an approval has to grade it.`),
  ];
}

/** A check that fails in a clean checkout rejects the work, whatever the agent made of it. */
export function withFailedChecks(review: ReviewAnswer, checks: CheckResult[]): ReviewAnswer {
  const failed = checks.filter(({ ok }) => !ok);
  if (failed.length === 0) return review;
  const findings = failed.map((result): Finding => ({
    severity: 'BLOCKING',
    title: `The check of AC${result.ac} fails on the submitted code`,
    detail: [
      `In a fresh checkout, \`${result.command}\` ${describeRun(result)}. Make it pass there.`,
      detailOf(result).replace(/^(?=.)/gm, '    '),
    ].join('\n\n'),
  }));
  return {
    ...review,
    verdict: 'rejected',
    grades: [...review.grades, ...failed.map(({ ac }) => ({ ac, pass: false }))],
    findings: [...findings, ...review.findings],
  };
}
