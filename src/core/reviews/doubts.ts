/** A submitted ticket's doubts, and who has accepted them. */
import { Refusal } from '../../ledger/model/problem';
import { type Side, SIDES } from '../../ledger/model/vocabulary';
import { Ledger, type WritableLedger } from '../../ledger/reader/ledger';
import { readSidecar } from '../../ledger/records/sidecar';
import { type Doubt, type DoubtCode, readSubmission } from '../../ledger/records/submission';
import { timestamp } from '../../ledger/text/stamps';
import { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { oneLine } from '../../system/terminal-text';
import { assertPerson } from '../tickets/person';
import { describeDoubt } from '../verify/trials/doubts';
import { amendSubmission } from '../verify/trials/submitted';

/** Changing a test can be right, and only a reader can tell. The other doubts are facts, which nobody can wave away. */
const ACCEPTABLE: readonly DoubtCode[] = ['tests-changed', 'harness-changed'];

export const isAcceptable = ({ code }: Pick<Doubt, 'code'>): boolean => ACCEPTABLE.includes(code);

/** The key, in a review's frontmatter, that lists the doubts which it accepts. */
export const ACCEPTS = 'accepts-doubts';

export const QUESTIONS: Record<DoubtCode, string> = {
  'not-reproduced': 'Why does the submitted code not show this in a clean checkout?',
  'passes-without-change': 'Is this a refactoring, or does new behaviour lack a test that needs it?',
  'tests-changed': 'The old tests expected other behaviour. Does the ticket ask for that behaviour to change?',
  'harness-changed': 'Does the ticket ask for this, and do the checks still test as much as before?',
  'empty-change': 'Was there really nothing to do?',
  'cannot-fail': 'What else shows that the criterion is met?',
};

export type JudgedDoubt = Doubt & { accepted: boolean };

export function doubtsOf(ledger: Ledger, { id, round }: Pick<Ticket, 'id' | 'round'>): JudgedDoubt[] {
  const { trials, accepted = [] } = readSubmission(ledger, id, round) ?? {};
  const byReviewer = (side: Side, code: string) => {
    const review = readSidecar(ledger, id, side, round);
    return (
      review?.verdict === 'approved' &&
      review.front
        .text(ACCEPTS)
        ?.split(/[\s,[\]]+/)
        .includes(code)
    );
  };
  return (trials?.doubts ?? []).map((doubt) => ({
    ...doubt,
    accepted:
      isAcceptable(doubt) &&
      (accepted.some(({ code }) => code === doubt.code) || SIDES.every((side) => byReviewer(side, doubt.code))),
  }));
}

/** Until these are accepted, the ticket does not land unless a person lands it. */
export const holdingDoubts = (ledger: Ledger, ticket: Pick<Ticket, 'id' | 'round'>): JudgedDoubt[] =>
  doubtsOf(ledger, ticket).filter((doubt) => isAcceptable(doubt) && !doubt.accepted);

/** Why a ticket may not land unattended, if it may not. */
export function landingHold(ledger: Ledger, ticket: Ticket): string | undefined {
  const doubts = holdingDoubts(ledger, ticket);
  if (doubts.length === 0) return undefined;
  const codes = doubts.map(({ code }) => code).join(' ');
  return `${ticket.id} waits for a person before it lands. ${doubts.map(describeDoubt).join(' ')} If that is as it should be, run "ct2 accept ${ticket.id} ${codes}" and "ct2 land ${ticket.id}".`;
}

/** A person's word that these changes to tests or harness are right. */
export async function acceptDoubts(ledger: WritableLedger, ticket: Ticket, codes: string[], why = ''): Promise<void> {
  assertPerson('accept a doubt');
  const doubts = doubtsOf(ledger, ticket);
  for (const code of codes) {
    const doubt = doubts.find((each) => each.code === code);
    const others = doubts.length > 0 ? `It has: ${doubts.map((each) => each.code).join(', ')}.` : 'It has none.';
    if (!doubt) throw new Refusal('not-found', `${ticket.id} has no doubt "${code}". ${others}`);
    if (!isAcceptable(doubt))
      throw new Refusal(
        'gate',
        `Only ${ACCEPTABLE.join(' and ')} can be accepted. ${code} holds nothing back: the ticket counts as checked, and can land.`,
      );
  }
  const by = await new Git(ledger.project).ask('config', 'user.name');
  const added = codes.map((code) => ({ code, why: oneLine(why), by, timestamp: timestamp() }));
  const { fingerprint } = readSubmission(ledger, ticket.id, ticket.round)!;
  await amendSubmission(ledger, ticket, fingerprint, ({ accepted = [] }) => ({
    accepted: [...accepted.filter(({ code }) => !codes.includes(code)), ...added],
  }));
}
