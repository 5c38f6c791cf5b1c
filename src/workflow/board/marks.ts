import type { Ledger } from '../../ledger/ledger';
import { readBaseline } from '../../ledger/records/baseline';
import { plural } from '../../ledger/text/lines';
import type { Ticket } from '../../ledger/tickets/ticket';
import { matchesBaseline } from '../gates/drift';
import { assuranceOf } from '../proof/assurance';
import { type CriterionProof, isProofRequired } from '../proof/criteria-proof';
import { soleReviewer } from '../reviews/visibility';
import type { Mark } from './card';

function assuranceMark(ledger: Ledger, ticket: Ticket): Mark {
  const { level, reasons } = assuranceOf(ledger, ticket);
  switch (level) {
    case 'proven':
      return { tone: 'good', label: 'Proven', detail: 'Every bound check passed on the code that was reviewed.' };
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

/** The facts about a sealed ticket that a person should not have to open it to learn. */
export function marksOf(ledger: Ledger, ticket: Ticket, proof: CriterionProof[]): Mark[] {
  const { state, planExemption } = ticket;
  const marks: Mark[] = state === 'done' ? [assuranceMark(ledger, ticket)] : [];
  const add = (tone: Mark['tone'], label: string, detail: string) => marks.push({ tone, label, detail });

  if (state !== 'done' && state !== 'in-progress') {
    const baseline = readBaseline(ledger, ticket.id);
    const [drift] = matchesBaseline(ticket, baseline).problems;
    if (drift) add('warning', baseline ? 'Changed since sealing' : 'No baseline', drift.message);
  }
  if ((state === 'in-progress' || state === 'in-review') && !isProofRequired(ledger, ticket)) {
    add(
      'neutral',
      'Proof not required',
      'A failing check only warns. Set "proof: required" in harness.yaml to make it block.',
    );
  }
  if (state === 'in-review' && planExemption) add('neutral', 'No plan', `Exempt from planning: ${planExemption}`);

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
  if (reviewer) add('neutral', 'One reviewer', `${reviewer} served both sides, so the reviews are not independent.`);
  return marks;
}
