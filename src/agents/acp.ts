/** Any agent that speaks the Agent Client Protocol, version 1. */

import type {
  AnyMessage,
  ClientContext,
  NewSessionResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import { createRequire } from 'node:module';
import * as z from 'zod/mini';
import { Usage } from '../ledger/records/telemetry';
import { parseObject } from '../ledger/text/json';
import { describeError } from '../system/errors';
import { acpLaunch } from './acp-agents';
import type * as Sdk from './acp-sdk';
import { AcpReading } from './acp-updates';
import { AgentProcess, whileListening } from './agent-process';
import { type Adapter, DENIED, type Reply, type Session, type Setup, type Turn } from './session';
import { troubleIn } from './trouble';

const START_MS = 90_000;
const CANCEL_MS = 2000;
const MOST_STRAY_LINES = 1000;
/** Some agents end their turn at a denial, and have to be told to go on. */
const MOST_NUDGES = 5;
const READ_ONLY_MODES = ['read-only', 'ask', 'plan'];
const AUTH_REQUIRED = -32000;
const NO_ACP = 'Check that its command starts it in ACP mode.';

const Call = z.object({ toolCallId: z.string() });
const Update = z.object({
  sessionId: z.string(),
  update: z.union([
    z.extend(Call, { sessionUpdate: z.literal('tool_call'), title: z.string() }),
    z.extend(Call, { sessionUpdate: z.literal('tool_call_update') }),
    z.object({ sessionUpdate: z.literal('agent_message_chunk'), content: z.object({ type: z.string() }) }),
    z.object({ sessionUpdate: z.literal('usage_update') }),
  ]),
});

/** The SDK would print each malformed message, however many come. */
function sortMessage(message: Record<string, unknown> | undefined): 'ours' | 'unused' | 'stray' {
  if (message?.jsonrpc !== '2.0') return 'stray';
  if (message.method !== 'session/update')
    return 'id' in message ? 'ours' : typeof message.method === 'string' ? 'unused' : 'stray';
  if (Update.safeParse(message.params).success) return 'ours';
  const kind = (message.params as { update?: { sessionUpdate?: unknown } } | null)?.update?.sessionUpdate;
  return typeof kind === 'string' && !/^(tool_call|agent_message)/.test(kind) ? 'unused' : 'stray';
}

class AcpSession implements Session {
  private readonly sdk = createRequire(__filename)('./acp.js') as typeof Sdk;
  private agent: AgentProcess | undefined;
  private link: { client: ClientContext; sessionId: string } | undefined;
  private current!: { turn: Turn; reading: AcpReading; reply: Reply; wasDenied?: boolean };
  private spent = 0;
  private strayLines = 0;

  constructor(private readonly setup: Setup) {}

  get remembers(): boolean {
    return this.link !== undefined && this.agent!.isRunning;
  }

  async prompt(turn: Turn): Promise<Reply> {
    const [reading, reply] = [new AcpReading(this.setup.cwd, turn.emit), { usage: {} } as Reply];
    this.current = { turn, reading, reply };
    this.agent?.begin(turn);
    const talk = this.talk().then(
      () => true,
      (error: unknown) => this.noteError(error),
    );
    const agent = this.agent!;
    const isOver = await whileListening(turn.signal, this.cancel, Promise.race([talk, agent.ended.then(() => false)]));
    reading.flush();
    reply.answer = reading.answer;
    if (reading.usd !== undefined) [reply.usage.usd, this.spent] = [Math.max(0, reading.usd - this.spent), reading.usd];
    if (!isOver) return agent.finish(reply, { isEarly: true });
    agent.endCommands();
    return reply;
  }

  private async talk(): Promise<void> {
    const { current } = this;
    const { turn, reading, reply } = current;
    const { client, sessionId } = (this.link ??= await this.connect());
    // An empty prompt only asks whether a session opens.
    for (let [text, nudges] = [turn.prompt, 0]; text && !turn.signal.aborted; text = DENIED) {
      current.wasDenied = false;
      const result = await client.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      // The count of tokens is not yet a part of the stable protocol.
      const { inputTokens, outputTokens } = (result as { usage?: Record<string, unknown> }).usage ?? {};
      const used = Usage.parse({ input_tokens: inputTokens, output_tokens: outputTokens });
      for (const key of ['input_tokens', 'output_tokens'] as const)
        if (used[key] !== undefined) reply.usage[key] = (reply.usage[key] ?? 0) + used[key];
      if (result.stopReason === 'refusal') reply.trouble = { kind: 'failed', detail: 'Its model refused to go on.' };
      if (reply.trouble || reading.answer || !current.wasDenied || ++nudges > MOST_NUDGES) return;
    }
  }

  private async connect(): Promise<NonNullable<AcpSession['link']>> {
    const { setup, sdk } = this;
    let inbox!: ReadableStreamDefaultController<AnyMessage>;
    const readable = new ReadableStream<AnyMessage>({ start: (controller) => void (inbox = controller) });
    const onLine = (line: string) => this.receive(line, (message) => inbox.enqueue(message));
    const agent = (this.agent = new AgentProcess(setup, acpLaunch(setup), this.current.turn, { onLine }));
    const { agent: client } = sdk
      .client({ name: 'ct2' })
      .onNotification('session/update', ({ params }) => this.update(params.update))
      .onRequest('session/request_permission', ({ params }) => this.answerRequest(params))
      .onRequest('fs/write_text_file', ({ params }) => this.confirmWrite(params.path))
      .connect({ readable, writable: new WritableStream({ write: (message) => agent.send(message) }) });

    const timer = setTimeout(
      () => this.giveUp(`It did not open a session in ${START_MS / 1000} s. ${NO_ACP}`),
      START_MS,
    );
    void agent.ended.then(() => clearTimeout(timer));
    try {
      // Offered our file methods, some agents can no longer create a file.
      const { protocolVersion } = await client.request('initialize', {
        protocolVersion: sdk.PROTOCOL_VERSION,
        clientCapabilities: {},
      });
      if (protocolVersion !== sdk.PROTOCOL_VERSION)
        throw new Error(`It speaks version ${protocolVersion} of ACP, and CT2 speaks version ${sdk.PROTOCOL_VERSION}.`);
      const session = await client.request('session/new', { cwd: setup.cwd, mcpServers: [] });
      await this.configure(client, session);
      agent.markReady();
      return { client, sessionId: session.sessionId };
    } finally {
      clearTimeout(timer);
    }
  }

  private async configure(
    client: ClientContext,
    { sessionId, modes, configOptions }: NewSessionResponse,
  ): Promise<void> {
    const { writes, settings } = this.setup;
    const offered = modes?.availableModes.map(({ id }) => id) ?? [];
    // OpenCode's own plan mode would lift the rules that we give it.
    const modeId = !writes && !offered.includes('ct2') && READ_ONLY_MODES.find((mode) => offered.includes(mode));
    if (modeId) await client.request('session/set_mode', { sessionId, modeId });
    if (!settings.acp || !settings.model) return;
    const option = configOptions?.find(({ category }) => category === 'model');
    if (!option)
      throw new Error('It offers no choice of model. Remove "model", and name the model in its own arguments.');
    await client.request('session/set_config_option', { sessionId, configId: option.id, value: settings.model });
  }

  private receive(line: string, deliver: (message: AnyMessage) => void): void {
    const message = parseObject(line);
    const sort = sortMessage(message);
    if (sort === 'ours') deliver(message as AnyMessage);
    if (sort !== 'stray') return;
    this.current.turn.emit({ type: 'output', text: line });
    if (++this.strayLines === MOST_STRAY_LINES)
      this.giveUp(`It printed ${MOST_STRAY_LINES} lines that are not ACP messages. ${NO_ACP}`);
  }

  private update(update: Parameters<AcpReading['update']>[0]): void {
    const { reading, reply, turn } = this.current;
    reading.update(update);
    if (reply.trouble || (reading.usd ?? 0) - this.spent <= (turn.maxUsd ?? Infinity)) return;
    reply.trouble = { kind: 'over-budget', detail: 'It reached its spending cap.' };
    this.cancel();
  }

  private async answerRequest({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const { current } = this;
    const isAllowed = await current.turn.permit(current.reading.requestFor(toolCall));
    // Never "always": the agent would stop asking, and might save that.
    const option = options.find(({ kind }) => kind === (isAllowed ? 'allow_once' : 'reject_once'));
    if (!isAllowed) current.wasDenied = true;
    return {
      outcome:
        option && !current.turn.signal.aborted
          ? { outcome: 'selected', optionId: option.optionId }
          : { outcome: 'cancelled' },
    };
  }

  /** OpenCode sends this for a file that it writes itself, and prints a crash report if it is refused. */
  private confirmWrite(file: string): object {
    if (this.setup.settings.use !== 'opencode')
      throw this.sdk.RequestError.methodNotFound(`fs/write_text_file ${file}`);
    return {};
  }

  private noteError(error: unknown): true {
    const { code, data } = error instanceof this.sdk.RequestError ? error : { code: undefined, data: undefined };
    const detail = [describeError(error), data && JSON.stringify(data)].filter(Boolean).join(' ').slice(0, 600);
    this.current.reply.trouble ??= { kind: code === AUTH_REQUIRED ? 'signed-out' : troubleIn(detail, code), detail };
    return true;
  }

  private giveUp(detail: string): void {
    this.current.reply.trouble ??= { kind: 'unusable', detail };
    this.agent?.kill();
  }

  /** It gets a moment to end its turn and say what that cost. */
  private readonly cancel = (): void => {
    const { agent, link } = this;
    void link?.client.notify('session/cancel', { sessionId: link.sessionId }).catch(() => undefined);
    setTimeout(() => agent?.kill(), link ? CANCEL_MS : 0).unref();
  };

  async close(): Promise<void> {
    await this.agent?.close();
  }
}

export const acp: Adapter = { launch: acpLaunch, open: (setup) => new AcpSession(setup) };
