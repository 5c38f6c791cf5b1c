/** Which files are the agent's work. Between its steps, people edit, merge and land others in the same folder. */
import { leavesBaseAt } from '../../core/git/branches/branches';
import { mendedBy } from '../../core/git/checkouts/merge';
import { isLockOf } from '../../core/git/setup/installers';
import { FORGE_NOTES } from '../../core/tickets/notes';
import { touchedBy } from '../../core/tickets/touched-files';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { forkRecord } from '../../ledger/records/checkout-records';
import { rawText } from '../../ledger/text/body';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { fingerprintCode } from '../../runtime/code-watch';
import { Git } from '../../system/git';
import { noteProgress, progressOf } from './progress';

/** Also after a kill, when the step's end was never seen. Returns the fingerprint of the code as it is. */
export async function noteEdits(ledger: WritableLedger, ticket: Ticket, workdir: string): Promise<string> {
  const { step_from, start, edited = [] } = progressOf(ledger, ticket);
  const { fingerprint, changed } = await fingerprintCode(ledger, workdir, step_from);
  const all = [...new Set([...edited, ...changed])];
  noteProgress(ledger, ticket, { start: start ?? fingerprint, step_from: undefined, edited: all });
  return fingerprint;
}

/** Whatever the agent pushes or merges, its reviewers see the change from where the branch stood before. */
async function holdingBase<T>(ledger: WritableLedger, ticket: Ticket, step: () => Promise<T>): Promise<T> {
  const git = new Git(ledger.project);
  const forkNow = () => leavesBaseAt(ledger, git, ticket, `refs/heads/${ticket.branch}`);
  // A follow-up that lands another ticket is meant to take the base in.
  const isHeld = ticket.branch && ledger.config.gitStrategy === 'branch-per-ticket' && !mendedBy(ticket);
  const commit = isHeld && (forkRecord.read(ledger, ticket.id)?.commit ?? (await forkNow()));
  if (!commit) return step();
  forkRecord.write(ledger, ticket.id, { commit });
  try {
    return await step();
  } finally {
    if ((await forkNow()) === commit) forkRecord.remove(ledger, ticket.id);
  }
}

/** Runs a step that may edit, and notes what changed meanwhile. */
export async function watchEdits<T>(ledger: WritableLedger, ticket: Ticket, workdir: string, step: () => Promise<T>) {
  noteProgress(ledger, ticket, { step_from: (await fingerprintCode(ledger, workdir)).fingerprint });
  const [outcome] = await Promise.allSettled([holdingBase(ledger, ticket, step)]);
  const fingerprint = await noteEdits(ledger, ticket, workdir);
  if (outcome.status === 'rejected') throw outcome.reason;
  return { answer: outcome.value, fingerprint };
}

/** In the user's own checkout, a change during a step may be theirs. */
export function disown(ledger: WritableLedger, ticket: Ticket, files: string[]): void {
  const isTouched = touchedBy(ticket.touchedFiles);
  const edited = progressOf(ledger, ticket).edited?.filter((file) => isTouched(file) || !files.includes(file));
  noteProgress(ledger, ticket, { edited });
}

/** What changed during the agent's steps and is still changed: `own` if the ticket or its notes name it, else a stray. */
export async function editsOf(ledger: Ledger, ticket: Ticket, workdir: string) {
  const { start, edited = [] } = progressOf(ledger, ticket);
  const files = (await fingerprintCode(ledger, workdir, start)).changed.filter((file) => edited.includes(file));
  const notes = rawText(openTicket(ledger, ticket.name).body.section(FORGE_NOTES));
  const isTouched = touchedBy(ticket.touchedFiles);
  const isNamed = (file: string) =>
    new RegExp(`(?<![\\w./-])(\\./)?${file.replace(/\W/g, '\\$&')}(?![\\w/-]|\\.\\w)`).test(notes);
  const own = files.filter((file) => isTouched(file) || isNamed(file) || isLockOf(files, file));
  return { own, strays: files.filter((file) => !own.includes(file)) };
}
