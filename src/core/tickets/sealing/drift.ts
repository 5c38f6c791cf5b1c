import { paths } from '../../../ledger/model/paths';
import type { Fix } from '../../../ledger/model/problem';
import {
  type Baseline,
  differingSections,
  hashedSections,
  type HashedSections,
  normalisedLines,
} from '../../../ledger/records/baseline';
import { splitLines } from '../../../ledger/text/lines';
import { CRITERION } from '../../../ledger/tickets/criteria';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { gateCheck, type GateCheck, type GateFault } from '../gate-check';
import { repeatedSections } from './structure';

export const DRIFT = 'sealed_baseline';

/** Puts the sealed text back, and keeps the tick of every criterion that is still there. */
function restore(ticket: Ticket, title: string, sealedText: string | undefined): Fix {
  const live = hashedSections(ticket.lines).get(title);
  const ticked = new Set(ticket.criteria.filter(({ checked }) => checked).map(({ label }) => label));
  const sealed = splitLines(sealedText ?? '').map((line) =>
    ticked.has(CRITERION.exec(line)?.[2]!.trim() ?? '') ? line.replace('[ ]', '[x]') : line,
  );
  const section = sealedText === undefined ? [] : [`## ${title}`, ...sealed];
  const fixTitle = `Restore the sealed ${title}`;
  if (!live)
    return { title: fixTitle, edits: [{ line: ticket.lines.length + 1, remove: 0, insert: ['', ...section] }] };
  const lastText = ticket.lines.slice(0, live.endLine - 1).findLastIndex((line) => line.trim() !== '') + 1;
  return { title: fixTitle, edits: [{ line: live.line, remove: lastText - live.line + 1, insert: section }] };
}

function firstChangedLine(ticket: Ticket, title: string, sealedText = ''): number {
  const live = hashedSections(ticket.lines).get(title);
  if (!live) return ticket.lineOfSection(title);
  const [now, sealed] = [normalisedLines(live.text), normalisedLines(sealedText)];
  const changed = now.findIndex((line, index) => line !== sealed[index]);
  const firstText = ticket.lines.findIndex((line, index) => index >= live.line && line.trim() !== '') + 1;
  return changed === -1 || live.text === '' ? live.line : firstText + changed;
}

/** A fence or comment that was opened elsewhere could hide the hashed section, and show another in its place. */
function hiddenSections(ticket: Ticket, hashed: HashedSections, baseline: Baseline): GateFault[] {
  return [...baseline.sections.keys()].flatMap((title) => {
    const line = hashed.get(title)?.line;
    if (line === undefined || ticket.body.section(title)?.line === line) return [];
    return {
      line,
      message: `The sealed ${title} is hidden by a fence, a comment or a second heading. Bring it back into view.`,
    };
  });
}

export function tamperingFaults(baseline: Baseline): GateFault[] {
  return baseline.tampered.map(({ title }) => ({
    path: baseline.path,
    line: baseline.sections.get(title)?.line ?? 1,
    message: `The baseline's ${title} does not match its own hash. Undo the edit to the baseline.`,
  }));
}

export const missingBaseline = (ticket: Ticket): GateFault => ({
  line: ticket.front.lineOf('sealed'),
  message: `${paths.baseline(ticket.id)} is missing. If it was deleted, run "ct2 restore". If there never was one and the ticket reads as agreed, run "ct2 sealed-baseline backfill".`,
});

export function matchesBaseline(
  ticket: Ticket,
  baseline: Baseline | undefined,
  snapshot = paths.baseline(ticket.id),
): GateCheck {
  if (!baseline) return gateCheck(DRIFT, { snapshot, missing: true }, [missingBaseline(ticket)]);
  const sections = hashedSections(ticket.lines);
  const live = baseline.hashesOfLive(sections);
  const drifted = differingSections(live, baseline.hashes);
  const tampered = tamperingFaults(baseline);
  const drift = drifted.map(({ title }): GateFault => {
    const sealedText = baseline.sealedText(title);
    const message = `${title} changed after sealing. Restore it, or revise the ticket and seal it again.`;
    const fix = tampered.length > 0 ? undefined : restore(ticket, title, sealedText);
    return { line: firstChangedLine(ticket, title, sealedText), message, fix };
  });

  const repeated = repeatedSections(ticket);
  const misread = repeated.length > 0 ? repeated : hiddenSections(ticket, sections, baseline);
  const mismatches = [...new Set([...drifted, ...baseline.tampered].map(({ key }) => key))];
  return gateCheck(DRIFT, { snapshot, mismatches, live, sealed: baseline.hashes }, [...tampered, ...drift, ...misread]);
}
