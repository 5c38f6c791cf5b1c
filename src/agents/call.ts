import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import spawn from 'cross-spawn';
import { maskSecrets } from '../system/secrets';
import { type ShellResult, supervise } from '../system/shell';
import { byLine } from '../system/terminal-text';
import { type Call, isPassing, type Reading, troubleIn } from './adapter';
import type { Agent } from './choose';
import type { Transcript } from './transcript';

export interface CallOptions extends Omit<Call, 'settings' | 'scratch'> {
  prompt: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
  transcript: Transcript;
  onStart: (pid: number) => void;
}

export type Called = Reading & Pick<ShellResult, 'exitCode' | 'stopped' | 'durationMs'>;

const KEPT_CHARACTERS = 4 * 1024 * 1024;
const SHOWN_CHARACTERS = 600;

/** Runs an agent once, with the prompt on stdin. Nothing that it started outlives the call. */
export async function callAgent({ argv, adapter, settings, vendor }: Agent, options: CallOptions): Promise<Called> {
  const { prompt, cwd, transcript, timeoutMs, signal } = options;
  const scratch = await fs.mkdtemp(path.join(os.tmpdir(), 'ct2-agent-'));
  try {
    const launch = adapter.launch({ ...options, settings, scratch });
    const [program, ...args] = [...argv, ...launch.args];
    transcript.write(`$ ${[program, ...args].join(' ')}\n\n=== Prompt ===\n${prompt}\n\n=== Output ===`);
    const reading: Reading = { usage: {} };
    let stdout = '';
    const streams = {
      stdout: byLine((line) => {
        if (adapter.finish)
          stdout = `${stdout.length > 2 * KEPT_CHARACTERS ? stdout.slice(-KEPT_CHARACTERS) : stdout}${line}\n`;
        for (const text of adapter.read(line, reading)) transcript.write(text);
      }),
      stderr: byLine((line) => transcript.write(line)),
    };
    const result = await supervise((how) => spawn(program, args, how), {
      cwd,
      timeoutMs,
      signal,
      input: prompt,
      // CT2 does all that is done on GitHub.
      env: { ...(vendor && { GH_TOKEN: undefined, GITHUB_TOKEN: undefined }), ...launch.env, ...options.env },
      onStart: options.onStart,
      onOutput: (chunk, stream) => streams[stream](chunk),
      isOver: () => reading.isHopeless === true,
    });
    Object.values(streams).forEach((flush) => flush());
    adapter.finish?.(stdout, reading);

    const { exitCode, stopped, durationMs, output } = result;
    const detail = output.trim().slice(-SHOWN_CHARACTERS);
    // Hours of waiting need more than a word in a custom command's crash.
    const kind = !vendor && isPassing(troubleIn(detail)) ? 'failed' : troubleIn(detail);
    if (exitCode !== 0 && !stopped)
      reading.trouble ??= { kind, detail: `It exited with ${exitCode}. ${detail}`.trim() };
    if (reading.trouble) reading.trouble.detail = maskSecrets(reading.trouble.detail);
    transcript.write(`\n=== ${stopped ?? `Exit ${exitCode}`} after ${durationMs} ms ===`);
    return { ...reading, exitCode, stopped, durationMs };
  } finally {
    await fs.rm(scratch, { recursive: true, force: true });
  }
}
