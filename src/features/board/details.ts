import { readLandings } from '../../core/git/branches/landings';
import { doneDependencies } from '../../core/git/branches/stack';
import { assuranceJson, assuranceOf } from '../../core/lifecycle/assurance';
import { hasUnseenCommits } from '../../core/lifecycle/withdraw';
import { summarise } from '../../core/tickets/summary';
import { isJudgedOnWorkingFiles, proofOf } from '../../core/verify/criteria-proof';
import { runsOf } from '../../core/verify/runs';
import { staleFiles } from '../../core/verify/wording';
import { inspectWork } from '../../core/verify/work';
import { retiredRecord, worktreeRecord } from '../../ledger/records/checkout-records';
import { readSubmission } from '../../ledger/records/submission';
import type { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import { describeCard } from './describe';
import { historyOf } from './history';

/** All that is known of one ticket, git's part included. `data` is how programs get it. */
export async function detailsOf(catalog: Catalog, ticket: Ticket, onWarning: (message: string) => void) {
  const { ledger } = catalog;
  const needsWork =
    ticket.state === 'in-progress' || (isJudgedOnWorkingFiles(ticket) && runsOf(ledger, ticket).length > 0);
  const work = needsWork
    ? await inspectWork(ledger, ticket).catch((error) => void onWarning(describeError(error)))
    : undefined;
  const landings = await readLandings(ledger, ticket.state === 'done' ? [ticket] : doneDependencies(catalog, ticket));
  const movedOn = new Set((await hasUnseenCommits(ledger, ticket).catch(() => false)) ? [ticket.id] : []);
  const card = describeCard(catalog, ticket, { work, landings, movedOn });
  const proof = proofOf(ledger, ticket, work?.fingerprint);
  const history = historyOf(ledger, ticket);

  const isSubmitted =
    ticket.state === 'done' || (!isJudgedOnWorkingFiles(ticket) && readSubmission(ledger, ticket.id, ticket.round));
  const data = {
    ...summarise(catalog, ticket),
    round: card.round,
    branch: card.branch,
    worktree: worktreeRecord.read(ledger, ticket.id)?.workdir,
    landing: card.landing,
    assurance: isSubmitted && !ticket.fault ? assuranceJson(assuranceOf(ledger, ticket)) : undefined,
    lenses: card.lenses,
    marks: card.marks,
    history,
    blockers: card.blockers,
    proof: proof.map((each) => ({
      ac: each.number,
      text: each.label,
      checked: each.checked,
      state: each.state,
      commands: each.commands,
      evidence: each.run?.path,
      changed_files: each.state === 'stale' ? staleFiles(each, work) : undefined,
      passed_before_work: each.passedBeforeWork,
      failed_without_change: each.failedWithoutChange,
      tests: each.run?.tests,
      retired: retiredRecord.read(ledger, ticket.id)?.criteria.find(({ ac }) => ac === each.number)?.reason,
    })),
  };
  return { work, card, proof, history, data };
}
