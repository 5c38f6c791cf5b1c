import type * as vscode from 'vscode';
import { type CriterionProof, isJudgedOnWorkingFiles } from '../../core/verify/criteria-proof';
import { describeProof, staleFiles } from '../../core/verify/wording';
import type { ProofState } from '../../ledger/model/vocabulary';
import { capitalize } from '../../ledger/model/vocabulary';
import { readRegression } from '../../ledger/records/regression';
import { lens, type OpenTicket } from '../editor/documents';
import type { BusyTicket } from '../moves/busy-tickets';
import { inert, shorten } from '../ui/text';

export const PROOF_LOOKS: Record<ProofState, { icon: string; color?: string; meaning: string }> = {
  proven: { icon: 'pass-filled', color: 'testing.iconPassed', meaning: 'Its checks passed on exactly this code.' },
  failing: { icon: 'error', color: 'testing.iconFailed', meaning: 'A check failed on exactly this code.' },
  stale: { icon: 'history', color: 'testing.iconQueued', meaning: 'Its checks ran, but not on this code.' },
  claimed: { icon: 'check', meaning: 'Ticked, with no run behind it.' },
  open: { icon: 'circle-large', meaning: 'Neither ticked nor run.' },
};

export const PASSED_EARLY = 'It passed before any work was done, so it cannot show that the work was done.';

/** Until the working files have been looked at, a run can be called neither fresh nor stale. */
export const isUncompared = ({ project, ticket }: OpenTicket, { run }: CriterionProof): boolean =>
  run !== undefined && isJudgedOnWorkingFiles(ticket) && !project.board.workOn(ticket.path);

export function criterionLenses(
  open: OpenTicket,
  uri: vscode.Uri,
  proof: CriterionProof,
  busyTicket?: BusyTicket,
): vscode.CodeLens[] {
  const { project, ticket } = open;
  const { number, line, state, commands, checked, run } = proof;
  const action = (title: string, command = '', tooltip?: string) => lens(line, title, command, [uri, number], tooltip);
  const [isBound, writable] = [commands.length > 0, !project.readOnly];
  if (ticket.state === 'draft') {
    if (isBound) return [action(`Check: ${inert(shorten(commands.join(', '), 60))}`)];
    return [
      action('No check'),
      ...(writable ? [action('Add one', 'ct2.bindCommand', 'Without one, it rests on the reviews')] : []),
    ];
  }
  const checking = busyTicket?.checking;
  if (isBound && checking && (checking.length === 0 || checking.includes(number)))
    return [action(`$(loading~spin) Running…`)];

  const work = project.board.workOn(ticket.path);
  const { icon, meaning } = PROOF_LOOKS[state];
  const regressed =
    ticket.state === 'done' && readRegression(project.view, ticket.id)?.failures.some(({ ac }) => ac === number);
  return [
    isUncompared(open, proof)
      ? action('Not compared with the code', '', project.readOnly)
      : action(`$(${icon}) ${capitalize(describeProof(proof, work))}`, '', meaning),
    state === 'failing' && run?.assertion && action(inert(shorten(run.assertion, 80)), 'ct2.showOutput', run.assertion),
    proof.passedBeforeWork && action('$(warning) passed before the work', '', PASSED_EARLY),
    regressed && action('$(error) fails today', 'ct2.showRegression'),
    writable &&
      ticket.state === 'in-progress' &&
      (checked
        ? action('Untick', 'ct2.untick')
        : action('Tick', 'ct2.tick', isBound ? 'Runs its check first' : undefined)),
    writable && isBound && isJudgedOnWorkingFiles(ticket) && action('Run', 'ct2.runChecks', commands.join('\n')),
    run && action('Show output', 'ct2.showOutput'),
    state === 'stale' && staleFiles(proof, work) && action('Show what changed', 'ct2.showWhatChanged'),
  ].filter((each) => typeof each === 'object');
}
