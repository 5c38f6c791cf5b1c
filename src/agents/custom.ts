import { Usage } from '../ledger/records/telemetry';
import { AgentProcess, whileListening } from './agent-process';
import { lastJsonObject } from './last-json';
import type { Adapter, Reply, Setup, Turn } from './session';
import { isPassing } from './trouble';

const KEPT_CHARACTERS = 4 * 1024 * 1024;

async function runOnce(setup: Setup, turn: Turn): Promise<Reply> {
  let stdout = '';
  const agent = new AgentProcess(setup, { args: [] }, turn, {
    input: turn.prompt,
    printsFreely: true,
    onLine(text) {
      stdout = `${stdout.length > 2 * KEPT_CHARACTERS ? stdout.slice(-KEPT_CHARACTERS) : stdout}${text}\n`;
      turn.emit({ type: 'output', text });
    },
  });
  const reply = await whileListening(turn.signal, agent.kill, agent.finish({ usage: {} }));
  // Hours of waiting need more than a word in a custom command's crash.
  if (reply.trouble && isPassing(reply.trouble.kind)) reply.trouble.kind = 'failed';

  const answer = lastJsonObject(stdout);
  const seconds = answer?.rate_limited;
  const retryAfterMs = typeof seconds === 'number' && seconds > 0 ? seconds * 1000 : undefined;
  if (seconds) reply.trouble = { kind: 'rate-limited', detail: 'It answered rate_limited.', retryAfterMs };
  return { ...reply, answer, usage: Usage.safeParse(answer?.usage).data ?? {} };
}

/** Any command, started anew for each prompt. Its answer is the last JSON object on stdout. */
export const custom: Adapter = {
  launch: () => ({ args: [] }),
  open: (setup) => ({ remembers: false, prompt: (turn) => runOnce(setup, turn), close: () => Promise.resolve() }),
};
