import fs from 'node:fs';
import path from 'node:path';
import { type Problem, withoutRepeats } from '../../ledger/model/problem';
import { formatJson } from '../../ledger/text/json';
import { errnoOf } from '../../system/errors';
import { pause } from '../../system/files';
import { oneLine, plainText } from '../../system/terminal-text';
import { editorReport } from './editor-report';
import { highlight, stopSpinner, type Stream } from './terminal';

/** Setting up Node's streams takes a tenth of a command. Only a Windows console needs them, for its encoding. */
export function write(text: string, stream: Stream = 'stdout'): void {
  stopSpinner();
  if (process.platform === 'win32') return void process[stream].write(text, () => undefined);
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += fs.writeSync(stream === 'stdout' ? 1 : 2, bytes, written);
    } catch (error) {
      const errno = errnoOf(error);
      // A reader that has seen enough, such as `head`, is no failure.
      if (errno !== 'EAGAIN') return void (errno !== 'EPIPE' && stream === 'stdout' && (process.exitCode = 1));
      pause(1);
    }
  }
}

/** Tickets, reviews and command output are untrusted, so everything printed loses its control codes here. */
export const print = (text: string): void => write(`${highlight(plainText(text), 'stdout')}\n`);
export const note = (text: string): void => write(`${highlight(plainText(text), 'stderr')}\n`, 'stderr');

export function warn(text: string): void {
  editorReport.warnings.push(text);
  note(`warning: ${text}`);
}

export const printJson = (value: unknown): void => write(formatJson(value));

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
