import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { maskSecrets } from '../system/secrets';
import { setLongTimeout } from '../system/timers';
import { whileListening } from './agent-process';
import type { Agent } from './choose';
import type { PermissionRequest, Reply, Session, Setup, Turn } from './session';

export interface Prompting extends Pick<Turn, 'prompt' | 'maxUsd' | 'onStart'> {
  timeoutMs: number;
  signal?: AbortSignal;
  emit: Turn['emit'];
  /** `over` fires when the turn ends, and there is no more point in an answer. */
  permit: (request: PermissionRequest, over: AbortSignal) => Promise<boolean>;
}

export type Called = Reply & { stopped?: 'timed-out' | 'flooded' };

/** More than this at once is no agent at work. */
const MOST_OPEN_REQUESTS = 50;
const EXIT_CODES = { 'timed-out': 124, flooded: 125 };

/** A session with any agent, under our time limit and our cancel signal. */
export class Conversation {
  private readonly scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-agent-'));
  private readonly session: Session;
  readonly commandLine: string[];

  constructor({ argv, adapter, settings }: Agent, place: Omit<Setup, 'argv' | 'settings' | 'scratch'>) {
    // CT2 does all that is done on GitHub. Copilot signs in with those variables.
    const keepsTokens = settings.command ?? settings.use === 'copilot';
    const env = { ...(!keepsTokens && { GH_TOKEN: undefined, GITHUB_TOKEN: undefined }), ...place.env };
    const setup = { ...place, env, argv, settings, scratch: this.scratch };
    this.commandLine = [...argv, ...adapter.launch(setup).args];
    this.session = adapter.open(setup);
  }

  get remembers(): boolean {
    return this.session.remembers;
  }

  /** Rejects with the signal's reason when it is cancelled. */
  async prompt({ timeoutMs, signal, permit, ...turn }: Prompting): Promise<Called> {
    signal?.throwIfAborted();
    const [limit, over] = [new AbortController(), new AbortController()];
    let deadline = Date.now() + timeoutMs;
    let timer = setLongTimeout(() => limit.abort(), timeoutMs);
    let [queue, waiting] = [Promise.resolve(false), 0];

    /** One at a time, and the time that a person takes is not the agent's. */
    async function decide(request: PermissionRequest): Promise<boolean> {
      if (over.signal.aborted) return false;
      const left = deadline - Date.now();
      clearTimeout(timer);
      const isAllowed = await permit(request, over.signal).catch(() => false);
      [deadline, timer] = [Date.now() + left, setLongTimeout(() => limit.abort(), left)];
      waiting--;
      return isAllowed;
    }
    const enqueue = (request: PermissionRequest) =>
      waiting >= MOST_OPEN_REQUESTS ? Promise.resolve(false) : (waiting++, (queue = queue.then(() => decide(request))));

    const ending = AbortSignal.any([limit.signal, ...(signal ? [signal] : [])]);
    const reply = await whileListening(
      ending,
      () => over.abort(),
      this.session.prompt({ ...turn, signal: ending, permit: enqueue }),
    ).finally(async () => {
      over.abort();
      await queue;
      clearTimeout(timer);
    });
    signal?.throwIfAborted();
    const stopped = limit.signal.aborted ? 'timed-out' : reply.isFlood ? 'flooded' : undefined;
    const trouble =
      stopped || !reply.trouble ? undefined : { ...reply.trouble, detail: maskSecrets(reply.trouble.detail) };
    return {
      ...reply,
      stopped,
      trouble,
      exitCode: stopped ? EXIT_CODES[stopped] : (reply.exitCode ?? Number(Boolean(trouble))),
    };
  }

  async close(): Promise<void> {
    await this.session.close();
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }
}
