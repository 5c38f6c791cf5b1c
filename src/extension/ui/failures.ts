import * as vscode from 'vscode';
import { baseName } from '../../ledger/model/paths';
import { inPlainWords } from '../../ledger/model/plain-words';
import { AdvisedRefusal, type Problem, Refusal, withoutRepeats } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { describeError } from '../../system/errors';
import { openFile } from './files';
import { log } from './log';
import { inert } from './text';

export async function pickProblem(ledger: Ledger, title: string, problems: Problem[]): Promise<void> {
  const items = problems.map((problem) => ({
    label: `$(error) ${inert(inPlainWords(problem.message))}`,
    description: inert(`${baseName(problem.path ?? '')}:${problem.line}`),
    problem,
  }));
  const picked =
    items.length === 1
      ? items[0]
      : await vscode.window.showQuickPick(items, { title, placeHolder: 'Go to a failed check' });
  if (picked?.problem.path) await openFile(ledger, picked.problem.path, { line: picked.problem.line });
}

/** Without advice that names a flag to type. */
export const reasonOf = (refusal: Refusal): string =>
  inPlainWords(refusal instanceof AdvisedRefusal ? refusal.reason : refusal.message);

async function showRefusal(refusal: Refusal, ledger: Ledger | undefined): Promise<void> {
  const [{ message }, problems] = [refusal, withoutRepeats(refusal.problems)];
  const [first, ...rest] = problems;
  const text = [message, first?.message, rest.length > 0 && `(${rest.length} more)`].filter(Boolean).join(' ');
  const actions = first && ledger ? [rest.length > 0 ? 'Show All' : 'Go to Line'] : [];
  if ((await vscode.window.showWarningMessage(inert(inPlainWords(text)), ...actions)) && ledger)
    await pickProblem(ledger, message, problems);
}

/** Tells the user in a sentence, and does not wait for an answer. Only the log gets a stack trace. */
export function showFailure(error: unknown, ledger?: Ledger): void {
  if (error instanceof Refusal) {
    log.info([error.message, ...error.problems.map(({ message }) => message)].join(' '));
    showRefusal(error, ledger).catch((failure: Error) => log.error(failure));
    return;
  }
  log.error(error instanceof Error ? error : String(error));
  void vscode.window
    .showErrorMessage(`CT2: ${inert(describeError(error))}`, 'Show Log')
    .then((choice) => choice && log.show());
}

/** Registers a command whose failures reach the user as words. */
export function command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (...args: Args) => {
    try {
      await run(...args);
    } catch (error) {
      showFailure(error);
    }
  });
}

export async function confirm(question: string, detail: string, ...choices: string[]): Promise<string | undefined> {
  return vscode.window.showInformationMessage(question, { modal: true, detail }, ...choices);
}

/** Nobody is asked to choose from a list of one. */
export const pickOne = async <Item extends vscode.QuickPickItem>(
  items: Item[],
  options: vscode.QuickPickOptions,
): Promise<Item | undefined> => (items.length === 1 ? items[0] : vscode.window.showQuickPick(items, options));
