/** `doctor --live`: one tiny ticket through the user's own agents, in a repository that is then deleted. */

import { agentFor } from '../../agents/choose';
import type { Diagnosis } from '../../agents/doctor';
import { seal } from '../../core/lifecycle/seal';
import { createTicket } from '../../core/tickets/create';
import type { CheckProgress } from '../../core/verify/run-checks';
import { describeUsage } from '../../features/insights/cost';
import { HELLO_TICKET, makeScratchProject, removeScratchProject } from '../../features/setup/scratch-project';
import { Ledger } from '../../ledger/reader/ledger';
import { saveSetting } from '../../ledger/setup/save-setting';
import { openForWriting } from '../../ledger/store/lock';
import { Catalog } from '../../ledger/tickets/catalog';
import { RunContext } from '../../runtime/run-context';
import { formatDuration } from '../../system/time';
import { buildTicket, reviewByBoth } from './actions';
import { drive } from './drive';

const MINUTES = 5;
/** A command's script is named by its full path, since it lies in the user's project. */
function agentsOf(ledger: Ledger): object {
  const entries = (['forge', 'lens-cc', 'lens-cx'] as const).map((role) => {
    const {
      argv,
      settings: { use, acp, command, model, args, network },
    } = agentFor(ledger, role);
    return [role, { use, acp: acp && argv, command: command && argv, model, args, network }] as const;
  });
  return Object.fromEntries(entries);
}

export async function tryLive(own: Ledger, progress: CheckProgress): Promise<Diagnosis> {
  const agents = agentsOf(own);
  const [scratch, started] = [await makeScratchProject(), Date.now()];
  let isKept = false;
  try {
    saveSetting(scratch, 'agents', agents);
    const ledger = openForWriting(new Ledger(scratch.project));
    await seal(ledger, (await createTicket(ledger, HELLO_TICKET)).name);
    const context = new RunContext(ledger, { progress, caps: { minutes: MINUTES } });
    const { halt, blocked } = await drive(context, {
      wanted: () => () => true,
      build: (action, ticket) => buildTicket(action, ticket, {}),
      review: reviewByBoth,
    });
    const spent = `${formatDuration(Date.now() - started)}, ${context.usages.length > 0 ? describeUsage(context.usages) : 'no call'}`;
    if (new Catalog(context.ledger).files(['done']).length > 0)
      return { name: 'live', usable: true, detail: `a ticket was built, proven and reviewed (${spent})` };
    isKept = true;
    const why = (halt ?? [...blocked.values()][0])?.message ?? 'The reviewers did not approve it.';
    return {
      name: 'live',
      usable: false,
      detail: `the ticket did not get done (${spent})`,
      fix: `${why}\nThe scratch project is kept in ${scratch.project}.`,
    };
  } finally {
    if (!isKept) removeScratchProject(scratch.project);
  }
}
