import readline from 'node:readline/promises';

export const isInteractive = ({ json }: { json?: boolean }): boolean =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY && !json);

/** Empty if the input ends first. */
export function askLine(question: string, signal?: AbortSignal): Promise<string> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stdout });
  // While it reads, Ctrl+C comes to it as a key.
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT')).on('SIGINT', () => terminal.close());
  const ended = new Promise<string>((resolve) => terminal.once('close', () => setImmediate(resolve, '')));
  return Promise.race([terminal.question(question, { signal }).catch(() => ''), ended]).finally(() => terminal.close());
}

export const askYesOrNo = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test((await askLine(`${question} [y/N] `)).trim());
