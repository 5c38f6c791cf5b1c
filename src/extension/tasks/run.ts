import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { inPlainWords } from '../../ledger/model/plain-words';
import { AdvisedRefusal, type Problem, Refusal, type RefusalCode } from '../../ledger/model/problem';
import { parseObject } from '../../ledger/text/json';
import type { CheckoutFix } from '../../system/progress';
import type { Project } from '../projects/project';
import { showFailure } from '../ui/failures';
import { log } from '../ui/log';
import { inert } from '../ui/text';
import { offerRemedy } from './remedy';
import { createTask, TASK_TYPE } from './task';

export interface TaskOptions {
  /** Bring the terminal forward. Otherwise its output is there for whoever looks. */
  reveal?: boolean;
  /** Passed as a file after this flag, since VS Code expands `${…}` in a task's arguments. */
  text?: { flag: string; value: string };
}

interface TaskReport {
  exitCode?: number;
  notes?: string[];
  /** The name of a ticket that it made. */
  ticket?: string;
  warnings?: string[];
  remedy?: CheckoutFix;
  error?: { code: RefusalCode | 'cancelled'; message: string; problems: Problem[]; reason?: string };
}

/** Undefined when the task was ended before its process reported. */
function exitCodeOf(task: vscode.Task): Promise<number | undefined> {
  const isOurs = ({ execution }: vscode.TaskEndEvent) =>
    execution.task.name === task.name &&
    (execution.task.scope as vscode.WorkspaceFolder).index === (task.scope as vscode.WorkspaceFolder).index;
  const listeners: vscode.Disposable[] = [];
  return new Promise<number | undefined>((resolve, reject) => {
    listeners.push(
      vscode.tasks.onDidEndTaskProcess((event) => isOurs(event) && resolve(event.exitCode)),
      vscode.tasks.onDidEndTask((event) => isOurs(event) && resolve(undefined)),
    );
    vscode.tasks.executeTask(task).then(undefined, reject);
  }).finally(() => listeners.forEach((listener) => void listener.dispose()));
}

/** Whether a command went well. It is false for mere bad news, such as a failing check, and for a cancelled task. */
export const runTask = async (...args: Parameters<typeof runTaskForReport>): Promise<boolean> =>
  (await runTaskForReport(...args)).ok;

/** Runs a `ct2` command as a task, and throws its refusal as the core would have. */
export async function runTaskForReport(
  project: Project,
  [command, ...words]: [string, ...string[]],
  options: TaskOptions = {},
): Promise<TaskReport & { ok: boolean }> {
  project.writable();
  const expandable = words.find((word) => word.includes('${'));
  if (expandable)
    throw new Refusal('usage', `VS Code would expand "${expandable}" in a task. Rename the file without "\${".`);

  const scratch = await fs.mkdtemp(path.join(os.tmpdir(), 'ct2-task-'));
  try {
    const [reportFile, textFile] = [path.join(scratch, 'report.json'), path.join(scratch, 'text.md')];
    if (options.text) {
      // If the command refuses, this is where the typed text can be found again.
      log.info(`${options.text.flag}: ${options.text.value}`);
      await fs.writeFile(textFile, options.text.value);
    }
    const args = options.text ? [...words, options.text.flag, textFile] : words;
    const task = createTask({ type: TASK_TYPE, command, args }, project.folder, { CT2_REPORT_FILE: reportFile });
    task.name = [command, ...words].join(' ');
    // A move is several tasks, and each keeps the output of the last.
    task.presentationOptions.clear = options.reveal;
    const reveal = options.reveal || vscode.workspace.getConfiguration().get('ct2.tasks.alwaysShowOutput');
    task.presentationOptions.reveal = reveal ? vscode.TaskRevealKind.Always : vscode.TaskRevealKind.Never;

    const ended = await exitCodeOf(task);
    const report = parseObject(await fs.readFile(reportFile, 'utf8').catch(() => undefined));
    const { error, remedy, warnings = [], exitCode = ended } = (report ?? {}) as TaskReport;
    log.info(`ct2 ${task.name}: ${exitCode === undefined ? 'cancelled' : `exit ${exitCode}`}`);
    for (const warning of warnings) log.warn(warning);
    if (warnings.length > 0) void vscode.window.showWarningMessage(inert(inPlainWords(warnings.join(' '))));
    if (remedy) offerRemedy(project, remedy).catch(showFailure);
    if (error && error.code !== 'cancelled') {
      const { code, message, problems, reason } = error;
      throw reason
        ? new AdvisedRefusal(code, reason, message.slice(reason.length + 1))
        : new Refusal(code, message, problems);
    }
    return { ...report, ok: exitCode === 0 };
  } finally {
    await fs.rm(scratch, { recursive: true, force: true });
  }
}
