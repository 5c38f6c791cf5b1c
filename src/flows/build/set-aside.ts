import { putBack } from '../../app/put-back';
import type { StepReport } from '../../core/git/files/step-report';
import { blocksOn } from '../../core/tickets/blocked-messages';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { ownerOf } from '../../ledger/records/running';
import { listSome } from '../../ledger/text/lines';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import { Halt, reportHalt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import { editsOf } from './edits';
import type { BuildOutcome } from './ticket';

/** Frees the place of a ticket that an agent was building. Only the agent's own changes are parked. */
export async function putBackWork(ledger: WritableLedger, name: string): Promise<StepReport> {
  const ticket = openTicket(ledger, name, ['in-progress']);
  // Whatever else is uncommitted in the user's checkout may be theirs.
  const { own, strays } = worktreeRecord.read(ledger, ticket.id)
    ? { own: [], strays: [] }
    : await editsOf(ledger, ticket, ledger.workdir);
  const { notes } = await putBack(ledger, name, {
    isStopped: true,
    ...(own.length === 0 ? { keep: "user's" } : { only: own }),
  });
  return { notes, warnings: strays.length > 0 ? [`${listSome(strays)} changed meanwhile, and is left as it is.`] : [] };
}

/** For a ticket that cannot go on. Needs You says why, and replying or dismissing releases it. */
export async function setAside(context: RunContext, { ticket: name, state, evidence }: BuildOutcome): Promise<void> {
  const { ledger } = context.with({ actor: 'run' });
  const [file] = new Catalog(ledger).matching(name);
  if (!file || file.state === 'escalated') return;
  if (file.state === 'in-progress' && ownerOf(ledger, file.id) !== 'person')
    context.relay(await putBackWork(ledger, name));
  if (state !== 'review_pending' && blocksOn(ledger, file.id).length === 0)
    reportHalt(ledger, 'forge', file.id, new Halt(state, evidence, { tell: `Forge stopped at ${file.id}` }));
}
