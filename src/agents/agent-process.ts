import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { describeError } from '../system/errors';
import { descendantsOf, kill, killTree } from '../system/processes';
import { type ShellResult, supervise } from '../system/shell';
import { byLine } from '../system/terminal-text';
import type { Launch, Reply, Setup, Turn } from './session';
import { troubleIn } from './trouble';

const SHOWN_CHARACTERS = 600;
const MOST_EVENTS = 1_000_000;
const MOST_CHARACTERS = 256 * 1024 * 1024;
const MOST_UNREAD_BYTES = 32 * 1024 * 1024;

interface Options {
  /** All of its stdin. Without this, that stays open for `send`. */
  input?: string;
  /** Its lines are no events, so any number of them may come. */
  printsFreely?: boolean;
  onLine: (line: string, turn: Turn) => void;
}

/** An agent's program, read line by line. Nothing that it started outlives it. */
export class AgentProcess {
  readonly ended: Promise<ShellResult>;
  isRunning = true;
  private child: ChildProcess | undefined;
  private helpers: number[] | undefined;
  private lines = 0;
  private characters = 0;
  private isFlood = false;

  constructor(
    { argv, cwd, env }: Setup,
    launch: Launch,
    private turn: Turn,
    { input, printsFreely, onLine }: Options,
  ) {
    const [program, ...args] = [...argv, ...launch.args];
    const streams = {
      stdout: byLine((line) => {
        this.characters += line.length;
        if (!printsFreely && (++this.lines > MOST_EVENTS || this.characters > MOST_CHARACTERS)) this.endFlood();
        else onLine(line, this.turn);
      }),
      stderr: byLine((text) => this.turn.emit({ type: 'output', text })),
    };
    this.ended = supervise((how) => (this.child = spawn(program, args, how)), {
      cwd,
      env: { ...launch.env, ...env },
      timeoutMs: Infinity,
      input,
      isInteractive: input === undefined,
      onOutput: (chunk, stream) => streams[stream](chunk),
    })
      .catch((error: unknown) => ({ exitCode: 127, durationMs: 0, output: describeError(error) }))
      .finally(() => {
        this.isRunning = false;
        Object.values(streams).forEach((flush) => flush());
      });
    this.begin(turn);
  }

  /** Its output belongs to this turn from now on. */
  begin(turn: Turn): void {
    [this.turn, this.lines, this.characters] = [turn, 0, 0];
    if (this.child?.pid !== undefined) turn.onStart(this.child.pid);
  }

  send(message: object): void {
    const stdin = this.child?.stdin;
    if (stdin && stdin.writableLength > MOST_UNREAD_BYTES) this.endFlood();
    else stdin?.write(`${JSON.stringify(message)}\n`);
  }

  private endFlood(): void {
    if (!this.isFlood) this.kill();
    this.isFlood = true;
  }

  readonly kill = (): void => {
    if (this.isRunning && this.child?.pid !== undefined) killTree(this.child.pid);
  };

  private get family(): number[] {
    return this.isRunning && this.child?.pid !== undefined ? descendantsOf(this.child.pid) : [];
  }

  /** Whatever runs by now is a part of the agent itself. */
  markReady(): void {
    this.helpers ??= this.family;
  }

  /** A server or watcher that a turn left running would change files while nobody is looking. */
  endCommands(): void {
    this.family.filter((pid) => this.helpers && !this.helpers.includes(pid)).forEach(kill);
  }

  async close(): Promise<void> {
    this.kill();
    await this.ended;
  }

  /** Waits for its end, and adds to the reply what that shows. `isEarly` if the turn was not over. */
  async finish(reply: Reply, { isEarly = false } = {}): Promise<Reply> {
    const { exitCode, stopped, output } = await this.ended;
    const end = output.trim().slice(-SHOWN_CHARACTERS);
    const detail = `It exited with ${exitCode}${isEarly ? ' before it had answered' : ''}. ${end}`.trim();
    const trouble = exitCode !== 0 || isEarly ? { kind: troubleIn(end), detail } : undefined;
    return { ...reply, trouble: reply.trouble ?? trouble, exitCode, isFlood: this.isFlood || stopped === 'flooded' };
  }
}

/** Does something once the signal fires, for as long as the work lasts. */
export async function whileListening<T>(signal: AbortSignal, onAbort: () => void, work: Promise<T>): Promise<T> {
  if (signal.aborted) onAbort();
  signal.addEventListener('abort', onAbort);
  try {
    return await work;
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}
