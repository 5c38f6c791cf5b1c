/** Markdown that we and the reference would read differently. Sealed, it could leave a criterion unhashed or unchecked. */
import { replaceLine } from '../../../ledger/model/problem';
import { SEALED_SECTIONS } from '../../../ledger/records/baseline';
import { type BodyLine, HEADING, sameTitle } from '../../../ledger/text/body';
import { CRITERION } from '../../../ledger/tickets/criteria';
import { SECTIONS, type Ticket } from '../../../ledger/tickets/ticket';
import type { GateFault } from '../gate-check';

const TITLES = Object.values(SECTIONS);
const isHidden = ({ fenced, commented }: BodyLine): boolean => fenced || commented;

export function repeatedSections(
  { body }: Ticket,
  titles: string[] = SEALED_SECTIONS.map(({ title }) => title),
): GateFault[] {
  return titles.flatMap((title) => {
    const [first, ...repeats] = body.sections.filter((section) => sameTitle(section.title, title));
    return repeats.map(({ line }) => ({
      line,
      message: `${title} also starts on line ${first!.line}. Merge the two.`,
    }));
  });
}

function headingFaults(line: BodyLine): GateFault[] {
  const { raw, number } = line;
  if (isHidden(line)) {
    if (!HEADING.test(raw) && raw !== '##') return [];
    const message = 'Other CT2 tools read this as a heading, even in a fence or comment. Indent it by one space.';
    return [{ line: number, message, fix: replaceLine('Indent this line', number, ` ${raw}`) }];
  }
  if (/^##\s*$/.test(raw)) {
    return [
      { line: number, message: 'This heading has no title. Give it one.', fix: replaceLine('Remove it', number) },
    ];
  }
  const written = /^ {0,3}#{1,3}\s*([^#].*)$/s.exec(raw)?.[1]!.trim();
  const title = written && TITLES.find((known) => sameTitle(written, known));
  if (!title || (HEADING.test(raw) && written === title)) return [];
  const message = `Write this heading as "## ${title}", or other CT2 tools will miss the section.`;
  return [{ line: number, message, fix: replaceLine(`Change to "## ${title}"`, number, `## ${title}`) }];
}

export function structureFaults(ticket: Ticket): GateFault[] {
  const { body } = ticket;
  const present = TITLES.filter((title) => body.section(title));
  const faults = [
    ...repeatedSections(ticket, TITLES),
    ...body.lines.flatMap((line) =>
      line.raw.includes('#') && !isTrueSubheading(present, line) ? headingFaults(line) : [],
    ),
  ];
  for (const { raw, number, fenced } of body.section(SECTIONS.criteria)?.lines ?? []) {
    const message = 'Other CT2 tools count this box as a criterion, even in a fence. Move the sample to Context.';
    if (fenced && CRITERION.test(raw)) faults.push({ line: number, message });
  }
  if (body.unclosedFence) {
    faults.push({
      line: body.unclosedFence,
      message: 'This code fence is never closed, so it hides the rest. Close it.',
    });
  }
  return faults.sort((a, b) => a.line - b.line);
}

/** "### Context" is a mistyped section only while the real one is missing. */
function isTrueSubheading(present: string[], line: BodyLine): boolean {
  const title = /^(?:#|###)\s+(.*)$/s.exec(line.raw)?.[1];
  return title !== undefined && present.some((known) => sameTitle(known, title.trim()));
}
