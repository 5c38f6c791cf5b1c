import { parseObject } from '../ledger/text/json';
import { AgentProcess, whileListening } from './agent-process';
import { ClaudeEvent, ClaudeReading, requestFor } from './claude-events';
import { type Adapter, DENIED, type Launch, type Reply, type Session, type Setup, type Turn } from './session';

const READING_TOOLS = 'Read,Grep,Glob';
/** Left alone, it could also start other agents and schedule work for later. */
const BUILDING_TOOLS = `${READING_TOOLS},Edit,Write,NotebookEdit,Bash,PowerShell,Skill`;
/** They are for an agent that a person drives, and tell it to commit and to call our tools. */
const OUR_SKILLS = ['ct2-helm', 'ct2-forge', 'ct2-lens'].map((name) => `Skill(${name})`);

/** An absolute path in a rule starts with two slashes, and on Windows reads //c/Users. */
export const rulePath = (folder: string): string =>
  `/${folder.replaceAll('\\', '/').replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`)}`;

function permissions({ writes, hidden = [] }: Setup): string[] {
  if (!writes) {
    const denials = hidden.map((folder) => `Read(${rulePath(folder)}/**)`);
    return [
      // No hook runs, and the folder's settings are not read. --restricted would drop the user's too, sign-in and all.
      ...['--safe-mode', '--setting-sources', 'user'],
      ...['--permission-mode', 'dontAsk', '--tools', READING_TOOLS],
      ...(denials.length > 0 ? ['--disallowedTools', ...denials] : []),
    ];
  }
  return [
    // It stays for more prompts, and asks us whatever it would ask a person.
    ...['--input-format', 'stream-json', '--permission-prompts', 'host', '--permission-prompt-tool', 'stdio'],
    ...['--permission-mode', 'acceptEdits', '--tools', BUILDING_TOOLS],
    ...['--disallowedTools', 'Edit(./.ct2/**)', ...OUR_SKILLS],
  ];
}

const launch = (setup: Setup): Launch => ({
  args: [
    ...['-p', '--output-format', 'stream-json', '--verbose', '--strict-mcp-config'],
    // Its own record of the session would hold secrets unmasked, and one review where the other reviewer can read.
    '--no-session-persistence',
    // Nothing is required of it, since any step may answer only that it is blocked.
    ...['--json-schema', JSON.stringify({ ...setup.schema, required: [] })],
    ...permissions(setup),
    ...(setup.settings.model ? ['--model', setup.settings.model] : []),
    ...(setup.maxUsd === undefined ? [] : ['--max-budget-usd', String(setup.maxUsd)]),
    ...(setup.settings.args ?? []),
  ],
  // Left alone, it retries for three minutes.
  env: { CLAUDE_CODE_MAX_RETRIES: process.env.CLAUDE_CODE_MAX_RETRIES ?? '3' },
});

class ClaudeSession implements Session {
  private agent: AgentProcess | undefined;
  private current: { reading: ClaudeReading; done: () => void } | undefined;
  private spent = 0;

  constructor(private readonly setup: Setup) {}

  get remembers(): boolean {
    return this.agent?.isRunning === true;
  }

  async prompt(turn: Turn): Promise<Reply> {
    const { setup } = this;
    const reading = new ClaudeReading(setup.cwd, turn.emit);
    const answered = new Promise<boolean>((resolve) => (this.current = { reading, done: () => resolve(true) }));
    this.agent?.begin(turn);
    const input = setup.writes ? undefined : turn.prompt;
    const agent = (this.agent ??= new AgentProcess(setup, launch(setup), turn, { input, onLine: this.read }));
    if (!setup.writes)
      return whileListening(turn.signal, agent.kill, agent.ended).then(() => agent.finish(reading.reply));

    agent.send({ type: 'user', message: { role: 'user', content: turn.prompt } });
    const isAnswered = await whileListening(
      turn.signal,
      agent.kill,
      Promise.race([answered, agent.ended.then(() => false)]),
    );
    if (!isAnswered) return agent.finish(reading.reply, { isEarly: true });
    agent.endCommands();
    return reading.reply;
  }

  private readonly read = (line: string, turn: Turn): void => {
    const [{ data: event }, { reading, done }] = [ClaudeEvent.safeParse(parseObject(line)), this.current!];
    if (this.setup.writes) this.agent?.markReady();
    if (!event) return turn.emit({ type: 'output', text: line });
    if (event.type === 'control_request') return void this.answerRequest(event, turn);
    if (event.type === 'result') {
      reading.result(event, this.spent);
      this.spent += reading.reply.usage.usd ?? 0;
      return done();
    }
    if (event.subtype !== 'api_retry') return reading.message(event);
    reading.retry(event);
    if (reading.reply.trouble) this.agent?.kill();
  };

  private async answerRequest({ request_id, request }: ClaudeEvent, turn: Turn): Promise<void> {
    const respond = (response: object) =>
      this.agent?.send({ type: 'control_response', response: { request_id, ...response } });
    if (request?.subtype !== 'can_use_tool')
      return respond({ subtype: 'error', error: 'CT2 answers only permission requests.' });
    const isAllowed = await turn.permit(requestFor(this.setup.cwd, request.tool_name, request.input));
    respond({
      subtype: 'success',
      response: isAllowed ? { behavior: 'allow', updatedInput: request.input } : { behavior: 'deny', message: DENIED },
    });
  }

  async close(): Promise<void> {
    await this.agent?.close();
  }
}

export const claude: Adapter = { launch, open: (setup) => new ClaudeSession(setup) };
