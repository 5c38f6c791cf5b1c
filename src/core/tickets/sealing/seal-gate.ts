import { type Fix, replaceLine } from '../../../ledger/model/problem';
import { bulletsOf, meaningfulText } from '../../../ledger/text/body';
import { lengthOf } from '../../../ledger/text/lines';
import type { Catalog } from '../../../ledger/tickets/catalog';
import { bindingLines, editToTick, parseBinding, renderBinding, unbindable } from '../../../ledger/tickets/criteria';
import { SECTIONS, type Ticket } from '../../../ledger/tickets/ticket';
import { dependencyFaults } from '../dependencies';
import { checkIfFailing, gateCheck, type GateCheck, type GateFault } from '../gate-check';
import { NO_TOUCHED_FILES } from '../identity';
import { noContradictions } from './contradictions';
import { structureFaults } from './structure';
import { placeholderAdvice, placeholderIn, substanceOf, weaknessOf } from './wording';

/** What each required section should hold, and the line that starts it. */
const REQUIRED = {
  [SECTIONS.requirements]: { advice: 'Say under Requirements what must be true, as "- " bullets.', stub: '- ' },
  [SECTIONS.constraints]: { advice: 'Say under Constraints what the work must not do, as "- " bullets.', stub: '- ' },
  [SECTIONS.context]: { advice: 'Say under Context why this is needed, in 20 characters or more.', stub: '' },
  [SECTIONS.criteria]: {
    advice: 'List under Acceptance Criteria what can be checked, as "- [ ] " boxes.',
    stub: '- [ ] ',
  },
};
type RequiredTitle = keyof typeof REQUIRED;
const MIN_CONTEXT_LENGTH = 20;

function lacking(ticket: Ticket, title: RequiredTitle): GateFault {
  const { advice, stub } = REQUIRED[title];
  const line = ticket.lineOfSection(title);
  const add = { title: `Add "## ${title}"`, edits: [{ line: line + 1, remove: 0, insert: ['', `## ${title}`, stub] }] };
  return { line, message: advice, fix: ticket.body.section(title) ? undefined : add };
}

function requiredSections(ticket: Ticket): GateCheck {
  const required = Object.keys(REQUIRED) as RequiredTitle[];
  const missing = required.filter((title) => meaningfulText(ticket.body.section(title)) === '');
  return gateCheck(
    'seal_gate_required_sections',
    { required, missing },
    missing.map((title) => lacking(ticket, title)),
  );
}

/** Only an item that is wholly vague counts, so that `src/todo.js` is a path like any other. */
const VAGUE_PATH = /^([-.*/\\?]*|tbd|todo|fixme|placeholder|decide\s+later|unknown|n\/a|null|none)$/i;
export const isVaguePath = (path: string): boolean => VAGUE_PATH.test(path);

function touchedFilesSpecific({ front }: Ticket): GateCheck {
  const items = front.list('touched-files');
  const invalid = items.filter(({ value }) => isVaguePath(value));
  const faults = invalid.map(({ value, line }): GateFault => {
    const remove = line > front.lineOf('touched-files') ? replaceLine('Remove this item', line) : undefined;
    return {
      line,
      message: `"${value}" names no file or folder. Name one, or remove the item.`,
      excerpt: value,
      fix: remove,
    };
  });
  const none = [{ line: front.lineOf('touched-files'), message: NO_TOUCHED_FILES }];
  const evidence = { invalid: invalid.map(({ value }) => value) };
  return gateCheck(
    'seal_gate_touched_files_specific',
    evidence,
    items.every(({ value }) => value === '') ? none : faults,
  );
}

function weakItems<Item extends { label: string; line: number }>(
  items: Item[],
): { weak: string[]; faults: GateFault[] } {
  const found = items.flatMap(({ label, line }) => {
    const weakness = weaknessOf(label);
    return weakness ? { label, fault: { line, ...weakness } } : [];
  });
  return { weak: found.map(({ label }) => label), faults: found.map(({ fault }) => fault) };
}

/** Offers to turn `*`, `+` and numbered items into the bullets that the protocol reads. */
function dashesFor(ticket: Ticket, title: string, dash: string): Fix | undefined {
  const edits = (ticket.body.section(title)?.lines ?? []).flatMap(({ raw, number, fenced }) => {
    const item = fenced ? null : /^(\s*)(?:[-*+•–]|\d+[.)])\s+(\S.*)$/s.exec(raw);
    return item ? { line: number, remove: 1, insert: [`${item[1]}${dash}${item[2]}`] } : [];
  });
  return edits.length > 0 ? { title: `Start each item with "${dash}"`, edits } : undefined;
}

function bulletsComplete(name: string, ticket: Ticket, title: RequiredTitle): GateCheck {
  const bullets = bulletsOf(ticket.body.section(title));
  const { weak, faults } = weakItems(bullets);
  if (bullets.length === 0) {
    const fault = lacking(ticket, title);
    faults.push({ ...fault, fix: fault.fix ?? dashesFor(ticket, title, '- ') });
  }
  return gateCheck(name, { items: bullets.map(({ label }) => label), weak }, faults);
}

function contextComplete(ticket: Ticket): GateCheck {
  const section = ticket.body.section(SECTIONS.context);
  const chars = lengthOf(meaningfulText(section));
  const faults = (section?.lines ?? []).flatMap(({ text, number, fenced }): GateFault[] => {
    // Quoted code may well hold a TODO.
    const word = fenced ? undefined : placeholderIn(text);
    return word ? [{ line: number, message: placeholderAdvice(word), excerpt: word }] : [];
  });
  if (substanceOf(meaningfulText(section)) < MIN_CONTEXT_LENGTH) faults.push(lacking(ticket, SECTIONS.context));
  return gateCheck('seal_gate_context_complete', { chars }, faults);
}

function criteriaVerifiable(ticket: Ticket): GateCheck {
  const { criteria, strayBoxes, lines } = ticket;
  const { weak, faults } = weakItems(criteria);
  const ticked = criteria.filter(({ checked }) => checked);
  for (const criterion of ticked) {
    const fix = { title: 'Untick it', edits: [editToTick(lines, criterion, false)] };
    faults.push({
      line: criterion.line,
      message: 'A criterion cannot be ticked before the work starts. Untick it.',
      fix,
    });
  }

  const blank = criteria.length === 0 && strayBoxes.every(({ label }) => label === '');
  for (const { label, line } of blank ? [] : strayBoxes) {
    const message = label
      ? 'Write this box as "- [ ] ". Checks are bound by position, and other forms are not counted.'
      : 'This box has no text. Say what it checks, or remove it.';
    const fix = label
      ? replaceLine('Rewrite as "- [ ]"', line, `- [ ] ${label}`)
      : replaceLine('Remove this box', line);
    faults.push({ line, message, fix });
  }
  if (blank) {
    const fault = lacking(ticket, SECTIONS.criteria);
    faults.push({
      ...fault,
      fix: fault.fix ?? (strayBoxes.length > 0 ? undefined : dashesFor(ticket, SECTIONS.criteria, '- [ ] ')),
    });
  }
  const labels = (items: { label: string }[]) => items.map(({ label }) => label);
  const evidence = { items: labels(criteria), weak, prechecked: labels(ticked) };
  return gateCheck('seal_gate_acceptance_criteria_verifiable', evidence, faults);
}

const UNPARSED = 'does-not-parse-as-AC{n}:`cmd`';

function bindingMeantBy(line: string): string | undefined {
  const [, ac, rest = ''] = /^(?:[-*+]\s*)?AC\s*(\d+)(?:\s*:)?(.*)$/is.exec(line.trim()) ?? [];
  const command = rest.trim().replace(/^`|`$/g, '').trim();
  return unbindable(command) ? undefined : renderBinding(Number(ac), command);
}

function verificationBinding({ body, criteria }: Ticket): GateCheck {
  const invalid = bindingLines(body.section(SECTIONS.verification)).flatMap((source) => {
    const binding = parseBinding(source);
    const { number, raw } = source;
    const refuse = (reason: string, message: string, fix = replaceLine('Remove this line', number)) => ({
      evidence: { line: raw.trim(), reason },
      fault: { line: number, message, fix },
    });
    if (binding?.command === '')
      return refuse('empty-command', 'This binding has no command. Put one between the backticks.');
    if (binding && binding.ac >= 1 && binding.ac <= criteria.length) return [];
    if (binding) {
      const reason = `AC${binding.ac}-out-of-range-1..${criteria.length}`;
      return refuse(reason, `There is no AC${binding.ac}: the ticket has ${criteria.length}. Correct the number.`);
    }
    if (/^\s*-\s+AC\?:/.test(raw)) {
      return refuse(UNPARSED, 'The criterion that this command checked has gone. Give it a number, or remove it.');
    }
    const meant = source.commented || source.fenced ? undefined : bindingMeantBy(raw);
    const fix = meant ? replaceLine('Rewrite as a binding', number, meant) : undefined;
    const message = 'Each line here is a binding, such as - AC1: `npm test`, or a one-line comment.';
    return refuse(UNPARSED, message, fix);
  });
  const evidence =
    invalid.length > 0 ? { invalid: invalid.map((each) => each.evidence) } : 'every binding names a criterion';
  return gateCheck(
    'seal_gate_verification_binding',
    evidence,
    invalid.map(({ fault }) => fault),
  );
}

/** The protocol's eight checks of a draft, then ours. */
export const draftChecks = (catalog: Catalog, ticket: Ticket): GateCheck[] => [
  requiredSections(ticket),
  touchedFilesSpecific(ticket),
  bulletsComplete('seal_gate_requirements_complete', ticket, SECTIONS.requirements),
  bulletsComplete('seal_gate_constraints_complete', ticket, SECTIONS.constraints),
  contextComplete(ticket),
  criteriaVerifiable(ticket),
  noContradictions(ticket),
  verificationBinding(ticket),
  ...checkIfFailing('seal_gate_structure', structureFaults(ticket)),
  ...checkIfFailing('seal_gate_dependencies', dependencyFaults(catalog, ticket)),
];
