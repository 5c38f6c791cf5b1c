/** Who may write what by hand. For a role, whatever is not allowed here is denied. */
import os from 'node:os';
import nodePath from 'node:path';
import { workdirOf } from '../../../core/git/files/workdir';
import { hasPlan } from '../../../core/lifecycle/submit-gate';
import { FORGE_NOTES } from '../../../core/tickets/notes';
import { slotHolders } from '../../../core/tickets/slot';
import { touchedBy } from '../../../core/tickets/touched-files';
import { baseName, folderOf, paths } from '../../../ledger/model/paths';
import type { Role } from '../../../ledger/model/vocabulary';
import type { Ledger } from '../../../ledger/reader/ledger';
import { parseSidecarName } from '../../../ledger/records/sidecar';
import { meaningfulText } from '../../../ledger/text/body';
import { Catalog } from '../../../ledger/tickets/catalog';
import { readTicket, Ticket, ticketFile } from '../../../ledger/tickets/ticket';
import { Git } from '../../../system/git';
import { realPath, wayWithin } from '../real-path';
import { craftOf } from '../seats';
import { type Asker, isUnder, type Objection, placeInLedger } from './place';

/** What a write makes of a file's text. It is unknown for a shell command. */
export type Rewrite = (text: string) => string;

/** A role that could write these could switch the guard off. */
const CONTROLS = /(^|\/)(\.git|\.codex|\.mcp\.json|\.claude\/settings(\.local)?\.json)(\/|$)|(^|\/)\.claude$/i;

const ticketInProgress = (ledger: Ledger): Ticket | undefined =>
  slotHolders(new Catalog(ledger)).map((file) => readTicket(ledger, file))[0];

/** Whether an edit leaves alone all that `fixedPart` returns. */
const keeps = (ticket: Ticket | undefined, rewrite: Rewrite | undefined, fixedPart: (ticket: Ticket) => string) =>
  Boolean(ticket && rewrite && fixedPart(ticket) === fixedPart(new Ticket(ticket, rewrite(ticket.text))));

const allButPriority = ({ lines, front }: Ticket): string =>
  lines.filter((_, index) => index + 1 !== front.field('priority')?.line).join('\n');

function allButTicksAndNotes({ lines, body, criteria }: Ticket): string {
  const notes = body.section(FORGE_NOTES);
  const free = new Set(notes && [notes.line, ...notes.lines.map(({ number }) => number)]);
  const boxes = new Set(criteria.map(({ line }) => line));
  return lines
    .map((text, index) => (free.has(index + 1) ? '' : boxes.has(index + 1) ? text.replace(/\[[xX]\]/, '[ ]') : text))
    .filter((text) => text.trim() !== '')
    .join('\n');
}

function ledgerObjection(ledger: Ledger, role: Role, path: string, rewrite?: Rewrite): Objection {
  const [folder, name] = [folderOf(path), baseName(path)];
  switch (craftOf(role)) {
    case 'helm': {
      if (folder === paths.state('draft') || folder === paths.staging) return undefined;
      const queued = folder === paths.state('backlog') ? readTicket(ledger, ticketFile('backlog', name)) : undefined;
      if (keeps(queued, rewrite, allButPriority)) return undefined;
      return 'Helm edits drafts, and the priority of a ticket in the backlog. To change sealed text, revise the ticket.';
    }
    case 'forge': {
      const ticket = ticketInProgress(ledger);
      if (folder === paths.staging || (ticket && path === paths.plan(ticket.id, ticket.round))) return undefined;
      if (path === ticket?.path && keeps(ticket, rewrite, allButTicksAndNotes)) return undefined;
      return `In the ledger, forge edits only its plan, and the ticks and "## ${FORGE_NOTES}" of its ticket. Ask helm for anything else.`;
    }
    case 'lens':
      if (folder === paths.reviewDrafts && `lens-${parseSidecarName(name)?.side}` === role) return undefined;
      return 'A lens changes nothing in the ledger. Publish with the "review" tool.';
  }
}

async function sourceObjection(ledger: Ledger, real: string): Promise<Objection> {
  const ticket = ticketInProgress(ledger);
  if (!ticket) return 'No ticket is in progress. Pick one up first.';
  const workdir = workdirOf(ledger, ticket);
  const file = wayWithin(workdir, real);
  if (file === undefined) return `The code of ${ticket.id} is in ${workdir}. Work there.`;
  if (CONTROLS.test(file)) return "Git's folder and the agents' own settings are for the user to change.";
  const [unplanned] = hasPlan(ledger, ticket).problems;
  if (unplanned) return `The plan comes before any edit. ${unplanned.message}`;
  if (touchedBy(ticket.touchedFiles)(file)) return undefined;
  if (file !== '' && meaningfulText(ticket.body.section(FORGE_NOTES)).includes(file)) return undefined;
  if (await new Git(workdir).succeeds('check-ignore', '--quiet', '--', file)) return undefined;
  return `It is outside touched-files. If the ticket needs it, first name ${file} and the reason under "## ${FORGE_NOTES}" in ${ticket.path}.`;
}

/** Claude Code keeps its plan-mode notes in the user's own folder. A project may itself lie in the temporary one. */
function isScratch(ledger: Ledger | undefined, real: string): boolean {
  const holds = (folder: string) => wayWithin(folder, real) !== undefined;
  const ticket = ledger && ticketInProgress(ledger);
  const checkouts = ledger ? [ledger.project, ledger.workdir, ...(ticket ? [workdirOf(ledger, ticket)] : [])] : [];
  const isApart = (folder: string) => !holds(folder) && wayWithin(real, realPath(folder)) === undefined;
  return [os.tmpdir(), nodePath.join(os.homedir(), '.claude', 'plans')].some(holds) && checkouts.every(isApart);
}

export async function writeObjection(asker: Asker, real: string, rewrite?: Rewrite): Promise<Objection> {
  const { role, ledger } = asker;
  const place = placeInLedger(asker, real);
  if (place && isUnder(place.path, paths.reviews))
    return 'Reviews and sealed baselines are never edited by hand. "ct2 sidecar-publish" adds a review, and "ct2 send-back" opens a new round.';
  if (place && isUnder(place.path, paths.state('done')))
    return 'Only two approvals put a ticket in done, and there it stays as it is. Draft a new ticket instead.';
  if (!role) return undefined;
  if (place) return ledgerObjection(place.ledger, role, place.path, rewrite);
  if (isScratch(ledger, real)) return undefined;
  if (role !== 'forge') return `${role} changes no source. Say what should change in a ticket or a finding.`;
  return ledger ? sourceObjection(ledger, real) : 'There is no ledger here. Work in the project that has one.';
}
