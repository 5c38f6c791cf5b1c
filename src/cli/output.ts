import path from 'node:path';
import { type Problem, withoutRepeats } from '../ledger/problem';
import { formatJson } from '../ledger/text/json';
import { oneLine, plainText } from '../system/terminal-text';
import { editorReport } from './editor-report';

/** Tickets, reviews and command output are untrusted, so everything printed loses its control codes here. */
export const print = (text: string): void => void process.stdout.write(`${plainText(text)}\n`);
export const note = (text: string): void => void process.stderr.write(`${plainText(text)}\n`);

export function warn(text: string): void {
  editorReport.warnings.push(text);
  note(`warning: ${text}`);
}

export const printJson = (value: unknown): void => void process.stdout.write(formatJson(value));

/** Prints a command's result: the data under `--json`, and otherwise the lines. */
export function report({ json }: { json?: boolean }, data: unknown, lines: string | string[]): void {
  if (json) printJson(data);
  else if (lines.length > 0) print([lines].flat().join('\n'));
}

/** In the form that compilers use, which terminals link and the editor's problem matcher reads. */
export function formatProblems(project: string, problems: Problem[]): string[] {
  return withoutRepeats(problems).map(({ path: file = '.', line, warning, message, code }) => {
    const place = path.relative(process.cwd(), path.resolve(project, file));
    return `${oneLine(place)}:${line}: ${warning ? 'warning' : 'error'}: ${oneLine(message)} [${code}]`;
  });
}

export const noteProblems = (project: string, problems: Problem[]): void =>
  formatProblems(project, problems).forEach(note);

/** For what a move went ahead in spite of. */
export function warnOf(project: string, problems: Problem[]): void {
  editorReport.warnings.push(...problems.map(({ message }) => message));
  noteProblems(project, problems);
}

export const problemJson = ({ code, message, line, path }: Problem) => ({ code, message, line, path });
