/** An unfinished review is a sidecar in the making: one Markdown file, edited by hand or through these functions. */
import os from 'node:os';
import { paths } from '../../ledger/model/paths';
import { type LineEdit, Refusal } from '../../ledger/model/problem';
import { type Side, SIDE_NAMES, type Verdict } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { type Finding, REVIEW_SECTIONS, reviewerOf, Sidecar, type WrittenFinding } from '../../ledger/records/sidecar';
import { readSubmission } from '../../ledger/records/submission';
import { createFile, removeFile, replaceFile } from '../../ledger/store/disk';
import { asProse, asProseWithCode, endOf, meaningfulText } from '../../ledger/text/body';
import { renderDocument, setFields } from '../../ledger/text/frontmatter-edit';
import { applyEdits, splitLines } from '../../ledger/text/lines';
import { writeScalar } from '../../ledger/text/scalar';
import { timestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { maskSecrets } from '../../system/secrets';
import { oneLine } from '../../system/terminal-text';
import { ACCEPTS } from './doubts';
import { reviewsOfOtherCode } from './reviewed-code';

const HINTS = {
  summary: '<!-- What you checked, and how. -->',
  findings: '<!-- A heading for each finding: three hashes, [BLOCKING] or [WARNING], then its title. -->',
};

export function readDraft(ledger: Ledger, ticket: Ticket, side: Side): Sidecar | undefined {
  const path = paths.reviewDraft(ticket.id, side, ticket.round);
  const text = ledger.read(path);
  return text === undefined ? undefined : new Sidecar(path, side, ticket.round, text);
}

/** A review with nothing judged yet, which names its author and the code that was submitted. */
export function blankReview(
  ledger: Ledger,
  ticket: Ticket,
  side: Side,
  { author, vendor }: { author: string; vendor?: string },
): Sidecar {
  const { id, round } = ticket;
  if (ticket.state !== 'in-review')
    throw new Refusal('wrong-state', `${ticket.name} is in ${ticket.state}, not in review.`);
  if (ledger.exists(paths.sidecar(id, side, round)))
    throw new Refusal('conflict', `The ${side} review of round ${round} is already in.`);
  const submission = readSubmission(ledger, id, round);
  const fields = {
    ticket: ticket.stem,
    reviewer: reviewerOf(side),
    round: String(round),
    verdict: 'pending',
    timestamp: timestamp(),
    author: writeScalar(oneLine(author)),
    vendor: vendor && writeScalar(maskSecrets(oneLine(vendor))),
    snapshot: submission?.commit ?? submission?.fingerprint,
    patch: submission?.patch,
  };
  const body = [
    `## ${REVIEW_SECTIONS.summary}\n${HINTS.summary}`,
    [`## ${REVIEW_SECTIONS.grades}`, ...ticket.criteria.map(({ number, label }) => `- AC${number}: ? — ${label}`)].join(
      '\n',
    ),
    `## ${REVIEW_SECTIONS.findings}\n${HINTS.findings}`,
    `## ${REVIEW_SECTIONS.recommendation}`,
  ];
  return new Sidecar(paths.reviewDraft(id, side, round), side, round, renderDocument(fields, body.join('\n\n')));
}

/** Returns this side's unfinished review, which is started from a template if there is none. */
export async function startDraft(
  ledger: WritableLedger,
  ticket: Ticket,
  side: Side,
  { isOpening = false } = {},
): Promise<Sidecar> {
  const author = (await new Git(ledger.workdir).ask('config', 'user.name')) || os.userInfo().username;
  const blank = blankReview(ledger, ticket, side, { author });
  createFile(ledger, blank.path, blank.text);
  const draft = readDraft(ledger, ticket, side)!;
  const [snapshot, patch] = [blank.front.text('snapshot'), blank.front.text('patch')];
  if (!snapshot || !isOpening || reviewsOfOtherCode(ledger, ticket, [draft]).length === 0) return draft;
  // The ticket was submitted again. The findings are kept, and the new code is what is being read.
  saveDraft(ledger, draft, withText(draft, setFields(draft.text, { snapshot, ...(patch && { patch }) })));
  return readDraft(ledger, ticket, side)!;
}

/** Makes an unfinished review the other side's. */
export function moveDraft(ledger: WritableLedger, ticket: Ticket, draft: Sidecar, side: Side): void {
  const path = paths.reviewDraft(ticket.id, side, ticket.round);
  if (!createFile(ledger, path, setFields(draft.text, { reviewer: reviewerOf(side) })))
    throw new Refusal(
      'conflict',
      `Somebody has begun the ${SIDE_NAMES[side]} review of ${ticket.id} already, in ${path}.`,
    );
  removeFile(ledger, draft.path);
}

const edited = (draft: Sidecar, edits: LineEdit[]): Sidecar => withText(draft, applyEdits(draft.text, edits));
const withText = ({ path, side, round }: Sidecar, text: string): Sidecar => new Sidecar(path, side, round, text);

export function saveDraft(ledger: WritableLedger, before: Sidecar, after: Sidecar): void {
  replaceFile(ledger, before.path, after.text, before.text);
}

function appendTo(draft: Sidecar, title: string, insert: string[]): Sidecar {
  const section = draft.body.section(title);
  const line = section ? endOf(section) : splitLines(draft.text).length + 1;
  return edited(draft, [{ line, remove: 0, insert: section ? insert : ['', `## ${title}`, ...insert] }]);
}

export function withGrade(draft: Sidecar, ac: number, pass: boolean): Sidecar {
  const grade = pass ? 'pass' : 'fail';
  const start = new RegExp(`^( {0,3}-\\s+AC0*${ac}:)\\s*[^\\s—]*`, 'i');
  const line = draft.body.section(REVIEW_SECTIONS.grades)?.lines.find(({ raw, fenced }) => !fenced && start.test(raw));
  if (!line) return appendTo(draft, REVIEW_SECTIONS.grades, [`- AC${ac}: ${grade}`]);
  return edited(draft, [{ line: line.number, remove: 1, insert: [line.raw.replace(start, `$1 ${grade}`)] }]);
}

function renderFinding({ severity, title, detail, file, line }: Finding): string[] {
  const place = file ? [`file: ${writeScalar(oneLine(file))}`, ...(line ? [`line: ${line}`] : [])] : [];
  return [
    `### [${severity}] ${oneLine(title).replaceAll('<!--', '<\\!--')}`,
    ...place,
    ...(detail.trim() ? ['', ...splitLines(asProseWithCode(detail))] : []),
  ];
}

export const withFinding = (draft: Sidecar, finding: Finding): Sidecar =>
  appendTo(draft, REVIEW_SECTIONS.findings, ['', ...renderFinding(finding)]);

/** Rewrites a finding, or with no `replacement` removes it. */
export function withFindingReplaced(draft: Sidecar, { headingLine }: WrittenFinding, replacement?: Finding): Sidecar {
  const below = draft.body.lines.filter(({ number }) => number > headingLine);
  const next = below.findIndex(({ text, fenced }) => !fenced && /^#{2,3}\s/.test(text));
  const own = next === -1 ? below : below.slice(0, next);
  const last = replacement ? own.findLastIndex(({ raw }) => raw.trim() !== '') + 1 : own.length;
  return edited(draft, [
    { line: headingLine, remove: last + 1, insert: replacement ? renderFinding(replacement) : [] },
  ]);
}

/** Adds a reviewer's answer to each doubt. */
export function withRulings(draft: Sidecar, rulings: { code: string; accept: boolean; why: string }[]): Sidecar {
  if (rulings.length === 0) return draft;
  const lines = rulings.map(
    ({ code, accept, why }) => `- ${code}: ${accept ? 'accepted' : 'not accepted'}. ${asProse(oneLine(why))}`,
  );
  const accepted = rulings.flatMap(({ code }) =>
    rulings.every((each) => each.code !== code || each.accept) ? code : [],
  );
  const { text } = appendTo(draft, 'Doubts', lines);
  return withText(draft, accepted.length > 0 ? setFields(text, { [ACCEPTS]: accepted.join(', ') }) : text);
}

export const summaryOf = (draft: Sidecar): string => meaningfulText(draft.body.section(REVIEW_SECTIONS.summary));

/**
 * Makes the draft ready to publish. To approve is to pass every criterion that has no grade yet.
 * A rejection with no blocking finding gets `summary` as one, so that rework has something to answer.
 */
export function withVerdict(draft: Sidecar, ticket: Ticket, verdict: Verdict, summary = ''): Sidecar {
  const ungraded = ticket.criteria.filter(({ number }) => !draft.grades.some(({ ac }) => ac === number));
  let review =
    verdict === 'approved' ? ungraded.reduce((each, { number }) => withGrade(each, number, true), draft) : draft;
  if (verdict === 'rejected' && summary && review.blockers.length === 0) {
    review = withFinding(review, { severity: 'BLOCKING', title: summary, detail: '' });
  }
  const hints = review.body.lines.filter(
    ({ raw }) => Object.values(HINTS).includes(raw) || /^- AC\d+: \? — /.test(raw),
  );
  review = edited(
    review,
    hints.map(({ number }) => ({ line: number, remove: 1, insert: [] })),
  );

  const fillers = {
    [REVIEW_SECTIONS.summary]: asProse(summary),
    [REVIEW_SECTIONS.findings]: 'None.',
    [REVIEW_SECTIONS.recommendation]: verdict === 'approved' ? 'Approve.' : 'Rework.',
  };
  for (const [title, filler] of Object.entries(fillers)) {
    if (filler && meaningfulText(review.body.section(title)) === '')
      review = appendTo(review, title, splitLines(filler));
  }
  return withText(review, setFields(review.text, { verdict, timestamp: timestamp() }));
}
