import * as vscode from 'vscode';
import { gatesOf } from '../../core/verify/repository-gates';
import type { Project } from '../projects/project';
import type { Projects } from '../projects/projects';
import { createTask, type Ct2TaskDefinition, TASK_TYPE } from './task';

const LEDGER_TASKS = [
  ['status'],
  ['verify'],
  ['recheck'],
  ['ticket-audit'],
  ['pickup'],
  ['reconcile', '--discover'],
  ['duration-check'],
  ['review-watchdog'],
];

function tasksOf({ board, folder, view }: Project): vscode.Task[] {
  const working = board.cardsIn('in-progress').filter(({ id }) => /^\d+$/.test(id));
  const ticketTasks = working.flatMap(({ id }) => [
    ['ac-verify', id],
    ['review-enter', id],
  ]);
  const gates = view.config.blocks.gates.fault ? [] : gatesOf(view).map(({ name }) => ['gate', name]);
  return [...ticketTasks, ...gates, ...LEDGER_TASKS].map(([command, ...args]) =>
    createTask({ type: TASK_TYPE, command: command!, ...(args.length > 0 && { args }) }, folder),
  );
}

export function provideTasks(projects: Projects): vscode.Disposable {
  return vscode.tasks.registerTaskProvider(TASK_TYPE, {
    provideTasks: () => projects.withLedger.flatMap(tasksOf),
    resolveTask({ definition, scope }) {
      const folder = typeof scope === 'object' ? scope : projects.current?.folder;
      return folder && typeof definition.command === 'string'
        ? createTask(definition as Ct2TaskDefinition, folder)
        : undefined;
    },
  });
}
