import { paths } from '../../ledger/model/paths';
import { inFile, type LineEdit, type Problem } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { differingSections, hashesOf, readBaseline, renderBaseline } from '../../ledger/records/baseline';
import { newSealing } from '../../ledger/records/sealing';
import { readSidecars } from '../../ledger/records/sidecar';
import { withLedgerLock } from '../../ledger/store/lock';
import { moveTicket } from '../../ledger/store/move';
import type { FieldMap } from '../../ledger/text/frontmatter-edit';
import { applyEdits, listSome } from '../../ledger/text/lines';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { editToTick } from '../../ledger/tickets/criteria';
import { Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import { problemsOf, refuseUnless } from '../tickets/gate-check';
import { idMatchesName, requiredFields, statusMatchesFolder } from '../tickets/identity';
import { duplicateId, fieldWarnings } from '../tickets/problems';
import { planningLints } from '../tickets/sealing/lints';
import { lastArchivedBaseline, strandedChecks } from '../tickets/sealing/moved-criteria';
import { draftChecks } from '../tickets/sealing/seal-gate';
import { cannotFail } from '../verify/trials/shell';

/** Records are keyed by id alone, so a draft may only take an id that has none. */
function idProblems(catalog: Catalog, ticket: Ticket): Problem[] {
  const { ledger } = catalog;
  const refuse = (message: string) => [{ code: 'seal_gate_id', line: ticket.front.lineOf('id'), message }];
  if (!/^\d/.test(ticket.name))
    return refuse('The file name must start with the id, as in 014-retry-uploads.md. Rename it.');
  if (catalog.withId(ticket.id).some(({ state }) => state !== 'draft')) return duplicateId(catalog, ticket);
  if (ledger.exists(paths.dropRecord(ticket.id)))
    return refuse(
      `The id ${ticket.id} belongs to a dropped ticket. Give this one a free id, in its name and its id field.`,
    );

  // A seal by other tools that died halfway leaves the baseline of this very text.
  const baseline = readBaseline(ledger, ticket.id);
  const isForeign = baseline && differingSections(baseline.hashes, hashesOf(ticket.lines)).length > 0;
  if (!isForeign && readSidecars(ledger, ticket.id, 0).length === 0) return [];
  return refuse(
    `${paths.reviews}/ holds records of an earlier ticket ${ticket.id}. Archive them with "ct2 verify --repair".`,
  );
}

export function sealProblems(catalog: Catalog, ticket: Ticket): Problem[] {
  if (ticket.fault) return [ticket.fault];
  const identity = [statusMatchesFolder(ticket), requiredFields(catalog.ledger, ticket), idMatchesName(ticket)];
  return [...idProblems(catalog, ticket), ...problemsOf([...identity, ...draftChecks(catalog, ticket)])];
}

/** What is worth saying about a draft and does not stop its seal. */
export const sealAdvice = (ledger: Ledger, ticket: Ticket): Problem[] => [
  ...fieldWarnings(ticket),
  ...ticket.bindings
    .filter(({ command }) => cannotFail(command))
    .map(({ ac, line }) => ({
      code: 'cannot_fail',
      line,
      warning: true,
      message: `The check of AC${ac} cannot fail, so it can prove nothing. Leave out whatever hides its exit code, such as "|| true" or a pipe into tail.`,
    })),
  ...problemsOf(planningLints(ledger, ticket)),
];

/** Said once, on sealing. While a draft is being written, the lens on each criterion offers to bind one. */
function uncheckedCriteria({ criteria, bindings }: Ticket): Problem[] {
  const unbound = criteria.filter(({ number }) => !bindings.some(({ ac }) => ac === number));
  const message = `No check is bound to ${listSome(unbound.map(({ number }) => `AC${number}`))}, so only the reviewers can vouch for that.`;
  return unbound.slice(0, 1).map(({ line }) => ({ code: 'no_check', line, warning: true, message }));
}

/** Fields that we read leniently and the reference does not, in the form that it reads. */
function strictFields({ front, id, priority }: Ticket): FieldMap {
  const fields: FieldMap = {};
  if (front.field('id')?.raw.startsWith("'")) fields.id = `"${id}"`;
  if (front.text('priority')?.toLowerCase() === priority) fields.priority = priority;
  const touched = front.field('touched-files');
  if (touched && (touched.raw !== '' || touched.nested.some((line) => /^-|^\s+-\s+["']/.test(line)))) {
    fields['touched-files'] = front.list('touched-files').map(({ value }) => value);
  }
  return fields;
}

const LOOSE_KEY = /^(id|title|status|priority|created|updated|sealed|branch|review-round|plan-exempt|touched-files) :/;

/** The reference needs `---` as the very first line, takes `key :` for no field, and keeps single quotes. */
function strictLines({ front, lines }: Ticket): LineEdit[] {
  const fields = front.fields.flatMap(({ line }) => {
    const strict = lines[line - 1]!.replace(LOOSE_KEY, '$1:').replace(/^(priority:\s*)'(\w+)'/, '$1$2');
    return strict === lines[line - 1] ? [] : { line, remove: 1, insert: [strict] };
  });
  return [{ line: 1, remove: front.openLine, insert: ['---'] }, ...fields];
}

/** For a draft that was sealed before, and whose criteria were then moved by hand. */
function movedChecks(ledger: Ledger, draft: Ticket): Problem[] {
  const earlier = lastArchivedBaseline(ledger, draft.id);
  return earlier ? strandedChecks(draft, earlier).flatMap(({ problem, hasGone }) => (hasGone ? [] : problem)) : [];
}

/** `isDeliberate` where each check was given together with its criterion, as in a form. */
export function seal(
  ledger: WritableLedger,
  query: string,
  { isDeliberate = false } = {},
): Promise<{ ticket: TicketFile; advice: Problem[] }> {
  return withLedgerLock(ledger, () => {
    const catalog = new Catalog(ledger);
    const draft = catalog.open(query, ['draft']);
    refuseUnless(draft, 'sealed', [
      ...sealProblems(catalog, draft),
      ...(isDeliberate ? [] : movedChecks(ledger, draft)),
    ]);

    const now = timestamp();
    const baseline = renderBaseline(draft, now, {
      proofRequired: ledger.config.proof === 'required',
    });
    const ticket = moveTicket(ledger, draft, {
      to: 'backlog',
      now,
      text: applyEdits(draft.text, strictLines(draft)),
      fields: { ...strictFields(draft), sealed: now },
      effects: [{ do: 'write', path: paths.baseline(draft.id), text: baseline }, newSealing(draft.id, now)],
      log: `seal ticket=${draft.id} -> backlog`,
    });
    return { ticket, advice: inFile(ticket.path, [...sealAdvice(ledger, draft), ...uncheckedCriteria(draft)]) };
  });
}

/** What would stop a sealed ticket, with this text, from being sealed again. */
export function resealProblems(catalog: Catalog, ticket: Ticket): Problem[] {
  const unticked = applyEdits(
    ticket.text,
    ticket.criteria.map((criterion) => editToTick(ticket.lines, criterion, false)),
  );
  return problemsOf(draftChecks(catalog, new Ticket(ticket, unticked)));
}
