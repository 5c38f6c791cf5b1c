import readline from 'node:readline/promises';
import { cancellation } from './progress';
import { stopSpinner } from './terminal';

export const isInteractive = ({ json }: { json?: boolean }): boolean =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY && !json);

/** Empty if the input ends first, or `withdrawn` fires. Rejects if the command is cancelled. */
export async function askLine(question: string, withdrawn?: AbortSignal): Promise<string> {
  stopSpinner();
  const terminal = readline.createInterface({ input: process.stdin, output: process.stdout });
  // While it reads, Ctrl+C comes to it as a key.
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const signal = AbortSignal.any([cancellation(), ...(withdrawn ? [withdrawn] : [])]);
  const ended = new Promise<string>((resolve) => terminal.once('close', () => setImmediate(resolve, '')));
  const line = await Promise.race([terminal.question(question, { signal }).catch(() => ''), ended]);
  terminal.close();
  cancellation().throwIfAborted();
  return line;
}

export const askYesOrNo = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test((await askLine(`${question} [y/N] `)).trim());
