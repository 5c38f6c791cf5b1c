import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import os from 'node:os';
import { errnoOf } from './errors';
import { childEnvironment, killGroup, killTree } from './processes';
import { plainText } from './terminal-text';
import { setLongTimeout } from './timers';

export interface ShellOptions {
  cwd: string;
  timeoutMs: number;
  signal?: AbortSignal;
  onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
  input?: string;
  /** Leaves stdin open, for the caller to write to. */
  isInteractive?: boolean;
  env?: NodeJS.ProcessEnv;
  onStart?: (pid: number) => void;
}

export interface ShellResult {
  /** 124 after a time-out, 125 after a flood, and minus its number after a signal. */
  exitCode: number;
  stopped?: keyof typeof STOP_CODES;
  durationMs: number;
  /** The end of stdout and stderr together, as plain text. */
  output: string;
}

const STOP_CODES = { 'timed-out': 124, flooded: 125 } as const;
export const KEPT_OUTPUT_BYTES = 64 * 1024;
const FLOOD_BYTES = 1024 ** 3;
/** A child that left the process group may hold the pipes open for good. */
const DRAIN_MS = 500;

class Tail {
  total = 0;
  private readonly chunks: Buffer[] = [];
  private held = 0;

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.held += chunk.length;
    this.total += chunk.length;
    while (this.held - this.chunks[0]!.length >= KEPT_OUTPUT_BYTES) this.held -= this.chunks.shift()!.length;
  }

  text(): string {
    // Decoding can grow binary output threefold, so the cut is made again afterwards.
    const decoded = Buffer.from(plainText(Buffer.concat(this.chunks).subarray(-KEPT_OUTPUT_BYTES).toString()));
    return decoded
      .subarray(-KEPT_OUTPUT_BYTES)
      .toString()
      .replace(/^\uFFFD+/, '');
  }
}

/** Runs a command line with no stdin and no terminal, so that a prompt fails instead of waiting. */
export const runShell = (
  command: string,
  { shell, ...options }: ShellOptions & { shell?: string },
): Promise<ShellResult> =>
  supervise((how) => spawn(command, { ...how, shell: shell || true }), options).catch((error: unknown) => {
    if (!shell || errnoOf(error) !== 'ENOENT') throw error;
    throw new Error(`The shell "${shell}" was not found. Correct verification.shell in harness.yaml.`);
  });

/** Sees a process to its end or its time limit. Nothing it started outlives it. Rejects with the signal's reason when cancelled. */
export async function supervise(
  start: (how: SpawnOptions) => ChildProcess,
  options: ShellOptions,
): Promise<ShellResult> {
  const { cwd, timeoutMs, signal, onOutput, input } = options;
  signal?.throwIfAborted();
  const started = performance.now();
  const child = start({
    cwd,
    env: childEnvironment(options.env),
    stdio: [input === undefined && !options.isInteractive ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  child.stdin?.on('error', () => 'It need not read its input.');
  if (!options.isInteractive) child.stdin?.end(input);
  if (child.pid !== undefined) options.onStart?.(child.pid);

  const tail = new Tail();
  let stopped: ShellResult['stopped'];
  const end = () => child.pid !== undefined && child.exitCode === null && killTree(child.pid);
  const stop = (reason: ShellResult['stopped']) => {
    if (stopped) return;
    stopped = reason;
    end();
  };
  const timer = setLongTimeout(() => stop('timed-out'), timeoutMs);
  signal?.addEventListener('abort', end);

  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.on('data', (chunk: Buffer) => {
      tail.add(chunk);
      onOutput?.(chunk, stream);
      if (tail.total > FLOOD_BYTES) stop('flooded');
    });
  }
  child.once('exit', () => {
    clearTimeout(timer);
    killGroup(child.pid!);
    setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream?.destroy()), DRAIN_MS).unref();
  });

  try {
    const exitCode = await new Promise<number>((resolve, reject) => {
      child.once('error', reject);
      child.once('close', (code, killedBy) => resolve(code ?? -os.constants.signals[killedBy ?? 'SIGKILL']));
    });
    signal?.throwIfAborted();
    const durationMs = Math.round(performance.now() - started);
    return { exitCode: stopped ? STOP_CODES[stopped] : exitCode, stopped, durationMs, output: tail.text() };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
  }
}
