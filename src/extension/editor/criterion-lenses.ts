import type * as vscode from 'vscode';
import type { ProofState } from '../../workflow/board/card';
import { type CriterionProof, isJudgedOnWorkingFiles } from '../../workflow/proof/criteria-proof';
import { describeProof } from '../../workflow/proof/wording';
import type { Errand } from '../moves/activity';
import { inert, shorten } from '../ui/text';
import { lens, type OpenTicket } from './documents';

export const PROOF_ICONS: Record<ProofState, string> = {
  proven: 'pass-filled',
  failing: 'error',
  stale: 'history',
  claimed: 'check',
  open: 'circle-large',
};

const MEANINGS: Record<ProofState, string> = {
  proven: 'Its checks passed on exactly this code.',
  failing: 'A check failed on exactly this code.',
  stale: 'Its checks ran, but not on this code.',
  claimed: 'Ticked, with no run behind it.',
  open: 'Neither ticked nor run.',
};

export function criterionLenses(
  { project, ticket }: OpenTicket,
  uri: vscode.Uri,
  proof: CriterionProof,
  errand?: Errand,
): vscode.CodeLens[] {
  const { number, line, state, commands, checked, run } = proof;
  const action = (title: string, command = '', tooltip?: string) => lens(line, title, command, [uri, number], tooltip);
  const isBound = commands.length > 0;
  if (ticket.state === 'draft') {
    return [action(isBound ? `AC${number}: ${inert(shorten(commands.join(', '), 60))}` : `AC${number}`)];
  }

  const checking = errand?.checking;
  if (isBound && checking && (checking.length === 0 || checking.includes(number)))
    return [action(`$(loading~spin) AC${number} running…`)];

  const work = project.board.workOn(ticket.path);
  const isUnknown = run && !work && isJudgedOnWorkingFiles(ticket);
  const lenses = [
    isUnknown
      ? action(`AC${number} not compared with the code`, '', project.readOnly)
      : action(`$(${PROOF_ICONS[state]}) AC${number} ${describeProof(proof, work)}`, '', MEANINGS[state]),
  ];
  if (!project.readOnly && ticket.state === 'in-progress') {
    lenses.push(
      checked
        ? action('Untick', 'ct2.untick')
        : action('Tick', 'ct2.tick', isBound ? 'Runs its check first' : undefined),
    );
  }
  if (!project.readOnly && isBound && isJudgedOnWorkingFiles(ticket))
    lenses.push(action('Run', 'ct2.runChecks', commands.join('\n')));
  return lenses;
}
