import fs from 'node:fs';
import { lostWorktree } from '../../core/git/files/workdir';
import type { Landing } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { landFailureRecord, parkedRecord, stackRecord, worktreeRecord } from '../../ledger/records/checkout-records';
import { listSome, plural } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Mark } from './card';

const LANDING_MARKS: Record<Landing, Mark> = {
  landed: { tone: 'good', label: 'Landed', detail: 'Its patch is on the base branch.' },
  'not-landed': {
    tone: 'warning',
    label: 'Not landed',
    detail: 'It is approved, and not yet on the base branch.',
    offer: 'land',
  },
  conflicting: {
    tone: 'error',
    label: 'Conflicting',
    detail: 'It has not landed, and conflicts with the base branch.',
    offer: 'follow-up',
  },
};

/** Where a ticket's code is. */
export function checkoutMarks(ledger: Ledger, { id, branch, state }: Ticket, landing: Landing | undefined): Mark[] {
  const marks = landing && branch ? [LANDING_MARKS[landing]] : [];
  const failure = landing === 'not-landed' ? landFailureRecord.read(ledger, id) : undefined;
  if (failure) {
    const detail = [failure.reason, failure.advice].filter(Boolean).join(' ');
    marks.push({
      tone: 'error',
      label: 'Landing failed',
      detail,
      offer: failure.needs_follow_up ? 'follow-up' : 'land',
    });
  }
  const parked = parkedRecord.read(ledger, id);
  if (parked)
    marks.push({
      tone: 'neutral',
      label: `${plural(parked.files.length, 'file')} parked`,
      detail: listSome(parked.files, 20),
      offer: state === 'in-progress' ? 'unpark' : undefined,
    });
  const parent = landing === 'landed' ? undefined : stackRecord.read(ledger, id);
  if (parent)
    marks.push({
      tone: 'neutral',
      label: `Built on ${parent.id}`,
      detail: `Its branch starts from the approved commit of ${parent.id}.`,
    });
  const [worktree, lost] = [worktreeRecord.read(ledger, id), lostWorktree(ledger, id)];
  if (lost)
    marks.push({
      tone: 'error',
      label: worktree && fs.existsSync(worktree.root) ? 'Worktree not connected' : 'Worktree removed',
      detail: lost,
    });
  else if (worktree) marks.push({ tone: 'neutral', label: 'Worktree', detail: worktree.root, offer: 'worktree' });
  return marks;
}
