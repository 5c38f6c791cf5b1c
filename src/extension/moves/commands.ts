import type * as vscode from 'vscode';
import { MOVES } from '../../core/tickets/move-table';
import type { Offer } from '../../features/board/card';
import type { Projects } from '../projects/projects';
import { ticketCommand } from '../projects/target';
import type { BusyTickets } from './busy-tickets';
import { performMove } from './moves';

export const MOVE_COMMANDS = {
  seal: 'ct2.seal',
  pickup: 'ct2.pickup',
  submit: 'ct2.submit',
  review: 'ct2.review',
  resume: 'ct2.resume',
  'put-back': 'ct2.putBack',
  'send-back': 'ct2.sendBack',
  revise: 'ct2.revise',
} as const;

export const OFFER_COMMANDS: Record<Offer, string> = {
  resolve: 'ct2.resolveConflict',
  'fix-regression': 'ct2.fixRegression',
  'follow-up': 'ct2.followUp',
  doubts: 'ct2.showDoubts',
  land: 'ct2.land',
  confirm: 'ct2.selfReview',
  worktree: 'ct2.worktree',
  unpark: 'ct2.unparkTicket',
  'pull-request': 'ct2.openPullRequest',
  stop: 'ct2.stop',
  transcript: 'ct2.showTranscript',
  run: 'ct2.run',
  retry: 'ct2.run',
  continue: 'ct2.run',
  answer: 'ct2.showTicket',
  resubmit: 'ct2.submit',
  'show-drift': 'ct2.diffSealed',
};

/** `ct2.review` is registered with the rest of reviewing. */
export const moveCommands = (projects: Projects, busy: BusyTickets): vscode.Disposable[] =>
  (['seal', 'pickup', 'submit', 'resume', 'put-back', 'send-back', 'revise'] as const).map((move) =>
    ticketCommand(projects, MOVE_COMMANDS[move], MOVES[move].from, (target) => performMove(busy, target, move)),
  );
