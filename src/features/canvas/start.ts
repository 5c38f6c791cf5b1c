import { nextId, slugOf, titleFault } from '../../core/tickets/create';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { subjectOf } from '../../ledger/records/canvas-files';
import { type Decision, DECISION_STATUSES, listDecisions } from '../../ledger/records/decision';
import { bulletsOf, meaningfulText } from '../../ledger/text/body';
import { openTicket } from '../../ledger/tickets/catalog';
import { SECTIONS } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import { openCanvas, withCanvases } from './lifecycle';

type Opened = Promise<{ decision: Decision; page: string }>;

/** A canvas from a sentence, with no agent: one proposal, and an empty row wherever the seal gate will want one. */
export function startCanvas(ledger: WritableLedger, sentence: string): Opened {
  const fault = titleFault(sentence);
  if (fault) throw new Refusal('usage', fault);
  const said = oneLine(sentence);
  const title = said.replace(/[.!]$/, '');
  return withCanvases(ledger, () =>
    openCanvas(ledger, `${nextId(ledger)}-${slugOf(title)}`, {
      title,
      interpretation: { summary: said },
      scope: [{ label: title, state: 'in' }],
      tickets: [{ title, size: 'small', items: [said], touched_files: [''] }],
      acceptance_criteria: [{ text: '' }],
      constraints: [{ label: '', text: '' }],
    }),
  );
}

export const nextRound = (ledger: Ledger, stem: string): number =>
  Math.max(
    0,
    ...listDecisions(ledger, DECISION_STATUSES)
      .map(subjectOf)
      .flatMap((subject) => (subject?.ticket === stem ? subject.round + 1 : [])),
  );

/** The next planning round of a draft, starting from what it says now. */
export function replanDraft(ledger: WritableLedger, query: string): Opened {
  return withCanvases(ledger, () => {
    const ticket = openTicket(ledger, query, ['draft']);
    const { stem, title, body, criteria, bindings } = ticket;
    const bullets = (section: string) => bulletsOf(body.section(section)).map(({ wholeText }) => wholeText);
    const checkOf = (ac: number) =>
      bindings
        .filter((each) => each.ac === ac)
        .map(({ command }, _, all) => (all.length > 1 ? `(${command})` : command))
        .join(' && ');
    const proposal = {
      title,
      size: ticket.front.text('estimated-scope'),
      items: bullets(SECTIONS.requirements),
      touched_files: ticket.touchedFiles,
    };
    return openCanvas(ledger, stem, {
      round: nextRound(ledger, stem),
      from_draft: true,
      title,
      priority: ticket.priority,
      interpretation: { summary: meaningfulText(body.section(SECTIONS.context)) },
      tickets: [{ ...proposal, depends_on: ticket.dependencies.map(({ value }) => value) }],
      acceptance_criteria: criteria.map(({ number, label }) => ({ text: label, check: checkOf(number) })),
      constraints: bullets(SECTIONS.constraints).map((text) => ({ text })),
    });
  });
}
