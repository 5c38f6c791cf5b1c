/** Everything that must hold of a ledger at rest, each with its repair where one is safe. */
import { lostWorktree } from '../../core/git/files/workdir';
import { assuranceOf } from '../../core/lifecycle/assurance';
import { bothApproved, verdictApproved } from '../../core/lifecycle/done-gate';
import { escalation } from '../../core/lifecycle/notices';
import { archiveEffects } from '../../core/lifecycle/revise';
import { isHalfPickedUp } from '../../core/lifecycle/submit-gate';
import { splitPairRepairs } from '../../core/tickets/canvas-expiry';
import { dependencyFaults, DROPPED_DEPENDENCY } from '../../core/tickets/dependencies';
import { problemsOf } from '../../core/tickets/gate-check';
import { idMatchesName, statusMatchesFolder } from '../../core/tickets/identity';
import { duplicateId } from '../../core/tickets/problems';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { slotHolders } from '../../core/tickets/slot';
import { missingRecords } from '../../ledger/backup/missing';
import { idOf, LEDGER, paths } from '../../ledger/model/paths';
import { errorsIn, inFile, type Problem } from '../../ledger/model/problem';
import { filesIn, ownBackup, RESTORE_ADVICE } from '../../ledger/reader/backup-place';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { protocolStatus } from '../../ledger/reader/protocol';
import { readBaseline } from '../../ledger/records/baseline';
import { type ClockName, readClock, startClock } from '../../ledger/records/clock';
import { MESSAGE_STATES, readMessages } from '../../ledger/records/message';
import { readSidecars } from '../../ledger/records/sidecar';
import { createFolders } from '../../ledger/setup/layout';
import { renameFile, replaceFile } from '../../ledger/store/disk';
import { applyEffect, commitEffects } from '../../ledger/store/journal';
import { deadLocks } from '../../ledger/store/lock';
import { holderOf } from '../../ledger/store/lock-file';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { compactTimestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket, type Ticket } from '../../ledger/tickets/ticket';

export interface Invariant {
  name: string;
  /** Empty when it holds. */
  problems: Problem[];
  /** Worth knowing, and no failure. */
  advisory?: boolean;
  /** Call it under the ledger lock. It loses nothing. */
  repair?: (ledger: WritableLedger) => void;
}

export const DELETED_FILES = 'deleted-files';
const REPAIR = 'Run "ct2 verify --repair".';
const NEEDED_FOLDERS = ['in-review', 'reviews', '.tmp', '.meta', 'inbox/ct2-helm'];
const CLOCKS: Partial<Record<Ticket['state'], ClockName>> = { 'in-progress': 'started', 'in-review': 'in-review' };

const at = (path: string, message: string): Problem => ({ code: 'verify', path, line: 1, message });

function ledgerInvariants(catalog: Catalog): Invariant[] {
  const { ledger } = catalog;
  const { status, advice } = protocolStatus(ledger);
  const [missing, backup] = [missingRecords(ledger), ownBackup(ledger)];
  const hasLostFiles = (folder: string) => backup && !ledger.exists(folder) && filesIn(backup, folder).length > 0;
  const working = slotHolders(catalog);
  const isMoving = holderOf(ledger.absolute(paths.lock('lifecycle')))?.live;
  return [
    ...NEEDED_FOLDERS.map((name): Invariant => {
      const folder = `${LEDGER}/${name}`;
      const way = missing.length > 0 || status === 'restore' || hasLostFiles(folder) ? RESTORE_ADVICE : REPAIR;
      const problems = ledger.exists(folder) ? [] : [at(folder, `This folder is missing. ${way}`)];
      return { name: `project-dir:${name}`, problems, repair: (ledger) => createFolders(ledger) };
    }),
    // Deleting may have been meant, so it fails nothing.
    {
      name: DELETED_FILES,
      problems: missing.map((path) => at(path, 'This file has been deleted. Its backup is kept.')),
      advisory: true,
    },
    { name: 'protocol', problems: advice ? [at(paths.protocolVersion, advice)] : [] },
    { name: 'config', problems: ledger.config.problems, advisory: errorsIn(ledger.config.problems).length === 0 },
    {
      name: 'kanban:single-in-progress',
      problems: working
        .slice(1)
        .map(({ path, id }) => at(path, `${working[0]!.name} is in progress too. Run "ct2 put-back ${id}".`)),
    },
    {
      name: 'canvases',
      problems: splitPairRepairs(ledger).flatMap(({ do: verb, path }) =>
        verb === 'rename' ? at(path, `Its record is answered, and it is still open. ${REPAIR}`) : [],
      ),
      repair: (ledger) => commitEffects(ledger, splitPairRepairs(ledger)),
    },
    // Taking the ledger lock fixes these two.
    {
      name: 'locks',
      problems: deadLocks(ledger).map((path) => at(path, `The process that took this lock has gone. ${REPAIR}`)),
    },
    {
      name: 'moves',
      problems: ledger.exists(paths.journal) && !isMoving ? [at(paths.journal, `A move was cut short. ${REPAIR}`)] : [],
    },
  ];
}

function repairStatus(ledger: WritableLedger, ticket: Ticket): void {
  const round = isHalfPickedUp(ledger, ticket) ? { 'review-round': String(ticket.round + 1) } : undefined;
  replaceFile(ledger, ticket.path, setFields(ticket.text, { status: ticket.state, ...round }), ticket.text);
}

/** A seal by other tools that died halfway leaves the draft beside its sealed twin. */
function leftoverDraftRepair(catalog: Catalog, ticket: Ticket): Invariant['repair'] {
  const { ledger } = catalog;
  const twinFile = catalog.withId(ticket.id).find(({ name, state }) => name === ticket.name && state === 'backlog');
  const twin = ticket.state === 'draft' && twinFile ? readTicket(ledger, twinFile) : undefined;
  const essence = ({ text }: Ticket) =>
    setFields(text, { status: '-', sealed: '-', updated: '-' }).replaceAll('\r', '');
  if (!twin || twin.fault || essence(twin) !== essence(ticket)) return undefined;
  return (ledger) =>
    renameFile(ledger, ticket.path, `${paths.archive}/${compactTimestamp()}-${ticket.id}/${ticket.name}`);
}

function draftInvariants(catalog: Catalog, { id, path }: Ticket): Record<string, Omit<Invariant, 'name'>> {
  const { ledger } = catalog;
  const hasRecords = ledger.exists(paths.baseline(id)) || readSidecars(ledger, id, 0).length > 0;
  const isOrphaned = hasRecords && catalog.withId(id).every(({ state }) => state === 'draft');
  const problems = isOrphaned
    ? [at(path, `This draft has a sealed text or reviews from an earlier sealing. ${REPAIR}`)]
    : [];
  const repair = (ledger: WritableLedger) => commitEffects(ledger, archiveEffects(ledger, id).effects);
  return { 'draft-records': { problems, repair } };
}

function sealedInvariants(catalog: Catalog, ticket: Ticket, options: Options): Record<string, Omit<Invariant, 'name'>> {
  const { ledger } = catalog;
  const { id, path, state } = ticket;
  const baseline = readBaseline(ledger, id);
  const clock = CLOCKS[state];
  const approvals = state === 'done' ? problemsOf([bothApproved(ledger, ticket), verdictApproved(ticket)]) : [];
  const reviews = state === 'in-review' ? readSidecars(ledger, id, ticket.round) : [];
  const dependencies = state === 'done' ? [] : dependencyFaults(catalog, ticket);
  const lost = state === 'done' ? undefined : lostWorktree(ledger, id);
  const isUnannounced = state === 'escalated' && !options.announced.has(id);
  return {
    'sealed-baseline': {
      problems: matchesBaseline(ticket, baseline).problems,
      advisory: !baseline && !options.strictBaseline,
    },
    approvals: { problems: approvals },
    proof: {
      problems: state === 'done' && baseline && approvals.length === 0 ? assuranceOf(ledger, ticket).reasons : [],
      advisory: !baseline?.proofRequired,
    },
    reviews: { problems: errorsIn(reviews.flatMap((sidecar) => sidecar.problemsFor(ticket))) },
    // Dropping was somebody's decision, and what it leaves waiting is in Needs You.
    dependencies: { problems: dependencies, advisory: dependencies.every(({ code }) => code === DROPPED_DEPENDENCY) },
    worktree: { problems: lost ? [at(path, lost)] : [], advisory: true },
    clock: {
      problems:
        clock && readClock(ledger, id, clock) === undefined
          ? [at(path, `No time limit is running for it. ${REPAIR}`)]
          : [],
      advisory: true,
      repair: (ledger) => clock && applyEffect(ledger, startClock(id, clock)),
    },
    escalation: {
      problems: isUnannounced ? [at(path, `Helm was never told of this escalation. ${REPAIR}`)] : [],
      advisory: true,
      repair: (ledger) =>
        applyEffect(ledger, escalation(ticket, 'ct2-verify', `${id} is escalated`, 'No message about it was found.')),
    },
  };
}

interface Options {
  strictBaseline: boolean;
  /** The ids of the tickets whose escalation helm has been told of. */
  announced: Set<string>;
}

/** Named `kind:file`. Those that hold are left out, but for the baseline, which the protocol always lists. */
function ticketInvariants(catalog: Catalog, ticket: Ticket, options: Options): Invariant[] {
  const invariants: Record<string, Omit<Invariant, 'name'>> = ticket.fault
    ? { readable: { problems: [ticket.fault] }, 'unique-id': { problems: duplicateId(catalog, ticket) } }
    : {
        'unique-id': { problems: duplicateId(catalog, ticket), repair: leftoverDraftRepair(catalog, ticket) },
        status: { problems: statusMatchesFolder(ticket).problems, repair: (ledger) => repairStatus(ledger, ticket) },
        id: { problems: idMatchesName(ticket).problems },
        ...(ticket.state === 'draft' ? draftInvariants(catalog, ticket) : sealedInvariants(catalog, ticket, options)),
      };
  return Object.entries(invariants)
    .filter(([kind, { problems }]) => problems.length > 0 || kind === 'sealed-baseline')
    .map(([kind, each]) => ({ ...each, name: `${kind}:${ticket.name}`, problems: inFile(ticket.path, each.problems) }));
}

export function invariantsOf(ledger: Ledger, { strictBaseline = false } = {}): Invariant[] {
  const catalog = new Catalog(ledger);
  ledger.claims.readAll();
  const messages = catalog.names('escalated').length > 0 ? readMessages(ledger, ['ct2-helm'], MESSAGE_STATES) : [];
  const announced = new Set(
    messages.filter(({ type }) => type === 'escalation').map(({ ticket = '' }) => idOf(ticket)),
  );
  const invariants = ledgerInvariants(catalog);
  for (const ticket of catalog.tickets())
    invariants.push(...ticketInvariants(catalog, ticket, { strictBaseline, announced }));
  return invariants;
}
