import fs from 'node:fs';
import { lostWorktree } from '../../core/git/files/workdir';
import { fixerOf } from '../../core/tickets/follow-ups';
import type { Landing } from '../../ledger/model/vocabulary';
import { landFailureRecord, parkedRecord, stackRecord, worktreeRecord } from '../../ledger/records/checkout-records';
import { listSome, plural } from '../../ledger/text/lines';
import type { Catalog } from '../../ledger/tickets/catalog';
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
    button: 'resolve',
  },
};

export const followUpMark = (label: string, detail: string): Mark => ({
  tone: 'warning',
  label,
  detail,
  offer: 'follow-up',
});

/** Where a ticket's code is. */
export function checkoutMarks(catalog: Catalog, { id, branch, state }: Ticket, landing: Landing | undefined): Mark[] {
  const { ledger } = catalog;
  const isStuck = landing === 'conflicting' || (landing === 'not-landed' && landFailureRecord.read(ledger, id));
  const fixer = isStuck ? fixerOf(catalog, id) : undefined;
  const marks = fixer
    ? [followUpMark(`Lands with ${fixer.id}`, `${fixer.id} merges the base into it, and the two land together.`)]
    : landing && branch
      ? [LANDING_MARKS[landing]]
      : [];
  const failure = landing === 'not-landed' && !fixer ? landFailureRecord.read(ledger, id) : undefined;
  if (failure) {
    const detail = [failure.reason, failure.advice].filter(Boolean).join(' ');
    marks.push({
      code: 'landing-failed',
      tone: 'error',
      label: 'Landing failed',
      detail,
      ...(failure.needs_follow_up ? { offer: 'follow-up', button: 'resolve' } : { offer: 'land' }),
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
