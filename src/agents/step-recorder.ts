import fs from 'node:fs';
import { describeEvent } from '../features/activity/wording';
import { paths } from '../ledger/model/paths';
import { capitalize } from '../ledger/model/vocabulary';
import type { WritableLedger } from '../ledger/reader/ledger';
import type { AgentEvent } from '../ledger/records/agent-events';
import { writablePath } from '../ledger/store/disk';
import { lineMasker } from '../system/secrets';
import { plainText } from '../system/terminal-text';
import type { Called } from './conversation';

const MAX_BYTES = 16 * 1024 * 1024;
/** The transcript has the whole of a long output. The event log is for following, and has its start. */
const EVENT_CHARACTERS = 4000;
const STOPS = { 'timed-out': 'It ran out of time.', flooded: 'It flooded its output.' };
const LEFT_OUT = 'The rest of this step is left out, since it is very long.';

/** Writes a step down as it happens: as events for programs, and as a transcript with the prompt. No secret reaches the disk. */
export class StepRecorder {
  readonly transcript: string;
  private readonly descriptors: { transcript: number; events: number };
  private readonly maskLine = lineMasker();
  private size = 0;
  private isClosed = false;

  /** `label` is the ticket, the role and the step. */
  constructor(ledger: WritableLedger, label: string) {
    const name = `${new Date().toISOString().replace(/[-:.]/g, '')}-${label}`;
    const open = (path: string) => fs.openSync(writablePath(ledger, path), 'a', 0o600);
    this.transcript = `${paths.transcripts}/${name}.log`;
    this.descriptors = { transcript: open(this.transcript), events: open(`${paths.agentEvents}/${name}.jsonl`) };
  }

  private clean = (text: string): string => plainText(text).split('\n').map(this.maskLine).join('\n');

  /** For the transcript alone. */
  note(text: string): void {
    fs.writeSync(this.descriptors.transcript, `${this.clean(text)}\n`);
  }

  readonly record = (event: AgentEvent): void => {
    const isClosing = ['answer', 'failure', 'usage', 'end'].includes(event.type);
    if (this.isClosed || (this.size > MAX_BYTES && !isClosing)) return;
    const entries = Object.entries<unknown>(event).map(([key, value]) => [
      key,
      typeof value === 'string' ? this.clean(value) : value,
    ]);
    this.write(Object.fromEntries(entries) as AgentEvent);
    if (this.size > MAX_BYTES && !isClosing) this.write({ type: 'output', text: LEFT_OUT });
  };

  private write(event: AgentEvent): void {
    const shortened = (_: string, value: unknown) =>
      typeof value === 'string' && value.length > EVENT_CHARACTERS ? `${value.slice(0, EVENT_CHARACTERS)}…` : value;
    this.size += fs.writeSync(this.descriptors.transcript, `${describeEvent(event)}\n`);
    this.size += fs.writeSync(
      this.descriptors.events,
      `${JSON.stringify({ time: Date.now(), ...event }, shortened)}\n`,
    );
  }

  /** Without `called`, the step was cancelled. */
  finish(called: Called | undefined, duration_ms: number): void {
    const { answer, trouble, stopped, usage = {} } = called ?? {};
    const failure = called ? (stopped ? STOPS[stopped] : trouble?.detail) : 'It was stopped.';
    const summary = [answer?.blocked, answer?.summary, answer?.plan].find(
      (each) => typeof each === 'string' && each !== '',
    );
    const verdict = typeof answer?.verdict === 'string' && !answer.blocked ? `${capitalize(answer.verdict)}. ` : '';
    if (failure) this.record({ type: 'failure', text: failure });
    else if (answer)
      this.record({ type: 'answer', text: typeof summary === 'string' ? verdict + summary : JSON.stringify(answer) });
    if (Object.values(usage).some((amount) => amount !== undefined)) this.record({ type: 'usage', ...usage });
    this.record({ type: 'end', duration_ms });
    this.isClosed = true;
    Object.values(this.descriptors).forEach((descriptor) => fs.closeSync(descriptor));
  }
}
