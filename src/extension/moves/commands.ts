import type * as vscode from 'vscode';
import { MOVES } from '../../workflow/moves/table';
import type { Projects } from '../projects/projects';
import { ticketCommand } from '../projects/target';
import type { Activity } from './activity';
import { performMove } from './moves';

export const MOVE_COMMANDS = {
  seal: 'ct2.seal',
  pickup: 'ct2.pickup',
  submit: 'ct2.submit',
  review: 'ct2.review',
  'put-back': 'ct2.putBack',
  'send-back': 'ct2.sendBack',
  revise: 'ct2.revise',
} as const;

/** `ct2.review` is registered with the rest of reviewing. */
export const moveCommands = (projects: Projects, activity: Activity): vscode.Disposable[] =>
  (['seal', 'pickup', 'submit', 'put-back', 'send-back', 'revise'] as const).map((move) =>
    ticketCommand(projects, MOVE_COMMANDS[move], MOVES[move].from, (target) => performMove(activity, target, move)),
  );
