import { runJob } from '../../core/verify/runner';
import { cannotFail } from '../../core/verify/trials/shell';
import type { Project } from '../projects/project';
import type { TriedCheck } from './protocol';

const SHOWN_CHARACTERS = 1500;

/** Runs a check on the code as it is, so that its author sees whether it starts, and fails as it should. */
export async function tryCheck(project: Project, command: string, signal: AbortSignal): Promise<TriedCheck> {
  await project.saveCode();
  const ledger = project.writable();
  const run = await runJob(ledger, { command }, { purpose: 'probe', workdir: ledger.workdir, signal });
  const meaning = cannotFail(command)
    ? 'It cannot fail, whatever the code does, so it can prove nothing.'
    : run.exitCode === 127
      ? 'It could not start, since the program was not found.'
      : run.ok
        ? 'It passes already. To prove the work, it has to fail until the work is done, for instance on a test that the work adds.'
        : 'It fails now, as it should until the work is done. Read its output to see that it fails for the right reason, and not over a typing mistake.';
  return { ok: run.ok, text: meaning, output: run.output.trim().slice(-SHOWN_CHARACTERS) };
}
