import { assuranceOf } from '../../core/lifecycle/assurance';
import { movedOnNotice } from '../../core/lifecycle/withdraw';
import { doubtsOf } from '../../core/reviews/doubts';
import { awaitsConfirmation, isSelfReviewed } from '../../core/reviews/self-review';
import { soleReviewer } from '../../core/reviews/visibility';
import { blocksOn } from '../../core/tickets/blocked-messages';
import { restorerOf } from '../../core/tickets/follow-ups';
import { matchesBaseline } from '../../core/tickets/sealing/drift';
import { type CriterionProof, isProofRequired } from '../../core/verify/criteria-proof';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { idOf } from '../../ledger/model/paths';
import type { Ledger } from '../../ledger/reader/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { type Message, readMessages } from '../../ledger/records/message';
import { readRegression, regressedCriteria } from '../../ledger/records/regression';
import { runMarkOf } from '../../ledger/records/running';
import { readSidecars } from '../../ledger/records/sidecar';
import type { DoubtCode } from '../../ledger/records/submission';
import { plural } from '../../ledger/text/lines';
import type { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import type { Mark } from './card';
import { followUpMark } from './checkout-marks';

function assuranceMark(ledger: Ledger, ticket: Ticket): Mark {
  const { level, reasons, doubts } = assuranceOf(ledger, ticket);
  switch (level) {
    case 'proven':
      return {
        tone: 'good',
        label: 'Proven',
        detail: 'Its checks pass on the code that was reviewed, and fail without the change.',
      };
    case 'checked':
      return {
        tone: 'neutral',
        label: 'Checked',
        detail:
          doubts.length > 0
            ? 'Its checks pass, but a doubt stands, so it is not proven.'
            : `Its checks pass, but nothing has shown that they need the change. In a git repository, "ct2 recheck ${ticket.id}" tries that.`,
      };
    case 'reviewed':
      return {
        tone: 'neutral',
        label: 'Reviewed, not proven',
        detail: 'No check is bound to it, so it rests on its two reviews.',
      };
    case 'unverified':
      return { tone: 'warning', label: 'Unverified', detail: reasons.map(({ message }) => message).join('\n') };
  }
}

export const DOUBT_LABELS: Record<DoubtCode, string> = {
  'not-reproduced': 'Not reproduced',
  'passes-without-change': 'Passes without the change',
  'tests-changed': 'Old tests changed',
  'harness-changed': 'Test set-up changed',
  'empty-change': 'Nothing changed',
  'cannot-fail': 'A check cannot fail',
};

const doubtMarks = (ledger: Ledger, ticket: Ticket): Mark[] =>
  doubtsOf(ledger, ticket)
    .filter(({ accepted }) => !accepted)
    .map((doubt) => ({
      code: 'doubt',
      // A refactoring ends this way, and is none the worse for it.
      tone: doubt.code === 'passes-without-change' ? 'neutral' : 'warning',
      label: DOUBT_LABELS[doubt.code],
      detail: describeDoubt(doubt),
      offer: 'doubts',
    }));

function regressionMark(catalog: Catalog, ticket: Ticket): Mark[] {
  const regression = readRegression(catalog.ledger, ticket.id);
  if (!regression) return [];
  const detail = regression.failures.map(({ ac, command }) => `AC${ac} failed a recheck: ${command}`).join('\n');
  const [label, restorer] = [`${regressedCriteria(regression)} regressed`, restorerOf(catalog, regression)];
  return [
    restorer
      ? followUpMark(`${label}: see ${restorer.id}`, `${detail}\nThis clears once ${restorer.id} has landed.`)
      : { tone: 'error', label, detail, offer: 'follow-up', button: 'fix-regression' },
  ];
}

/** An agent's own question is its subject too. Any other block is CT2's report of a failure. */
const isQuestion = ({ cause, subject, body }: Message): boolean =>
  !cause && oneLine(body).startsWith(subject.slice(0, 40));

function runMarks(ledger: Ledger, ticket: Ticket): Mark[] {
  const { status, reason = '' } = runMarkOf(ledger, ticket) ?? {};
  if (status === 'queued')
    return [
      { code: 'queued', tone: 'neutral', label: 'Queued', detail: 'The run will take it in its turn.', offer: 'stop' },
    ];
  if (status === 'stopped')
    return [{ code: 'stopped', tone: 'neutral', label: 'Stopped', detail: 'You stopped it. Its work is kept.' }];
  if (ticket.state === 'done' || (!status && ticket.state !== 'in-progress')) return [];
  const [block] = blocksOn(ledger, ticket.id);
  if (block && isQuestion(block))
    return [{ code: 'waiting', tone: 'warning', label: 'Waiting for you', detail: block.body }];
  return status || block ? [{ code: 'failed', tone: 'error', label: 'Run failed', detail: reason || block!.body }] : [];
}

/** Why a ticket is in rework or escalated: its blockers or, where no reviews decided it, the message sent with the move. */
function setbackMark(ledger: Ledger, { id, round, state }: Ticket): Mark[] {
  const sidecars = readSidecars(ledger, id, round);
  const blockers = sidecars.flatMap((sidecar) => sidecar.blockers.map(({ title }) => title));
  if (blockers.length > 0) {
    return [
      {
        tone: 'warning',
        label: blockers.length === 1 ? blockers[0]! : plural(blockers.length, 'blocker'),
        detail: blockers.join('\n'),
      },
    ];
  }
  const messages = readMessages(ledger, [state === 'escalated' ? 'ct2-helm' : 'ct2-forge'], ['unread', 'claimed']);
  const notice = messages.findLast(
    ({ ticket = '', type, from }) => idOf(ticket) === id && (type === 'escalation' || from === 'ct2-send-back'),
  );
  return notice ? [{ tone: 'warning', label: notice.subject, detail: notice.body }] : [];
}

/** The facts about a sealed ticket that a person should not have to open it to learn. */
export function marksOf(catalog: Catalog, ticket: Ticket, proof: CriterionProof[]): Mark[] {
  const { ledger } = catalog;
  const { state, planExemption } = ticket;
  const marks: Mark[] =
    state === 'done'
      ? [
          ...regressionMark(catalog, ticket).map((mark) => ({ ...mark, code: 'regressed' as const })),
          { ...assuranceMark(ledger, ticket), code: 'level' },
        ]
      : [];
  const add = (tone: Mark['tone'], label: string, detail: string, code?: Mark['code']) =>
    marks.push({ code, tone, label, detail });

  marks.push(...runMarks(ledger, ticket));
  if (state === 'done' || state === 'in-review') marks.push(...doubtMarks(ledger, ticket));
  if (state === 'rejected' || state === 'escalated')
    marks.push(...setbackMark(ledger, ticket).map((mark) => ({ ...mark, code: 'setback' as const })));
  if (state !== 'done' && state !== 'in-progress') {
    const baseline = readBaseline(ledger, ticket.id);
    const [drift] = matchesBaseline(ticket, baseline).problems;
    if (drift) add('warning', baseline ? 'Changed since sealing' : 'No sealed text', drift.message, 'drift');
  }
  if ((state === 'in-progress' || state === 'in-review') && !isProofRequired(ledger, ticket)) {
    add(
      'neutral',
      'Proof not required',
      'A failing check only warns. Set "proof: required" in harness.yaml to make it block.',
    );
  }
  if (awaitsConfirmation(ledger, ticket))
    marks.push({
      code: 'quick-fix',
      tone: 'neutral',
      label: 'Quick fix',
      detail: 'One confirmation writes both its reviews.',
      offer: 'confirm',
    });
  else if (state === 'in-review' && planExemption) add('neutral', 'No plan', `Exempt from planning: ${planExemption}`);

  const bounces = ticket.counter('duration-bounce-count');
  if (bounces > 0 && state !== 'done') {
    add(
      'warning',
      `Timed out ${bounces === 1 ? 'once' : plural(bounces, 'time')}`,
      `It escalates at ${ledger.config.maxBounces} time-outs.`,
    );
  }
  const early = proof.filter(({ passedBeforeWork }) => passedBeforeWork).map(({ number }) => `AC${number}`);
  if (early.length > 0) {
    add(
      'warning',
      `${early.join(', ')} passed before the work`,
      'A check that already passed cannot show that the work was done.',
    );
  }
  const reviewer = state === 'backlog' || state === 'in-progress' ? undefined : soleReviewer(ledger, ticket);
  if (state === 'done' && isSelfReviewed(ledger, ticket))
    add('neutral', 'Self-reviewed', 'Its author confirmed it as a quick fix.', 'one-reviewer');
  else if (reviewer)
    add(
      'neutral',
      'One reviewer',
      `${/[/\\]/.test(reviewer) ? 'One agent' : reviewer} gave both reviews, so they are not independent.`,
      'one-reviewer',
    );
  return marks;
}

export const movedOnMark = (id: string): Mark => ({
  code: 'moved-on',
  tone: 'warning',
  label: 'New commits since it was submitted',
  detail: movedOnNotice(id),
  offer: 'resubmit',
});
