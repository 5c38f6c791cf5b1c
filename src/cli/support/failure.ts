import { CommanderError } from '@commander-js/extra-typings';
import { AdvisedRefusal, Refusal, type RefusalCode } from '../../ledger/model/problem';
import { describeError } from '../../system/errors';
import { type CommandSpec, currentProject } from './command';
import { editorReport } from './editor-report';
import { note, noteProblems, printJson, problemJson } from './output';

const EXIT_CODES: Record<RefusalCode, number> = {
  'no-ledger': 1,
  'not-found': 1,
  ambiguous: 1,
  'wrong-state': 1,
  unreadable: 1,
  git: 1,
  agent: 1,
  diverged: 1,
  'set-up': 1,
  usage: 2,
  protocol: 2,
  gate: 2,
  conflict: 2,
  busy: 2,
  unproven: 4,
};
export const CANCELLED = 130;

/** Shows what went wrong, to a person and to a program, and returns the exit code. */
export function reportFailure(error: unknown, exits: CommandSpec['exits'] = {}, json = false): number {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return 0;
    // Commander has printed the mistake and the usage.
    const message =
      error.code === 'commander.help' ? 'Name a command. --help lists them.' : error.message.replace(/^error: /, '');
    if (json) printJson({ error: { code: 'usage', message, problems: [] } });
    return (
      (error.code === 'commander.missingArgument' ? exits['missing-argument'] : undefined) ??
      exits.usage ??
      EXIT_CODES.usage
    );
  }

  const cancelled = error instanceof Error && error.name === 'AbortError';
  const refusal = error instanceof Refusal ? error : undefined;
  const message = cancelled ? 'Cancelled.' : describeError(error);
  const problems = refusal?.problems ?? [];
  note(message);
  noteProblems(currentProject(), problems);

  const data = {
    error: {
      code: refusal?.code ?? (cancelled ? 'cancelled' : 'failed'),
      message,
      problems: problems.map(problemJson),
    },
  };
  if (json) printJson(data);
  editorReport.error = { ...data.error, reason: error instanceof AdvisedRefusal ? error.reason : undefined };
  return refusal ? (exits[refusal.code] ?? EXIT_CODES[refusal.code]) : cancelled ? CANCELLED : 1;
}
