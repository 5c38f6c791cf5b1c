/** Turns the updates of one ACP turn into our events. */

import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import path from 'node:path';
import { maskRestOfLine } from '../system/secrets';
import { editEvent, shownPath } from './edit-event';
import { lastJsonObject } from './last-json';
import type { PermissionRequest, Reply, Turn } from './session';

const KEPT_CHARACTERS = 1024 * 1024;
const MOST_OPEN_CALLS = 200;
const LONGEST_LINE = 8000;
const LOOK_BACK = 1000;
const PAUSE_MS = 200;
const EDITS = ['edit', 'delete', 'move'];

/** What agents call the folder in which a command runs. */
const FOLDER_KEYS = ['workdir', 'cwd', 'directory', 'dir_path', 'working_dir', 'working_directory'];

/** `named` holds every path that any of its updates gave. */
type Call = ToolCallUpdate & { isShown?: boolean; named?: string[] };

function commandOf({ rawInput, title }: Call): string {
  const { command } = (rawInput ?? {}) as { command?: unknown };
  return typeof command === 'string' ? command : Array.isArray(command) ? command.join(' ') : (title ?? '');
}

function folderOf({ rawInput }: Call): string | undefined {
  const input = (rawInput ?? {}) as Record<string, unknown>;
  return FOLDER_KEYS.map((key) => input[key]).find(
    (value): value is string => typeof value === 'string' && value !== '',
  );
}

const diffsOf = ({ content }: Call) => (content ?? []).filter((part) => part.type === 'diff');
const pathsOf = (call: Call): string[] => [
  ...new Set([...diffsOf(call), ...(call.locations ?? [])].map(({ path }) => path)),
];

export class AcpReading {
  /** The session's whole cost so far, where the agent says. */
  usd: number | undefined;
  /** What it has said since its last tool call. Commentary and the answer arrive alike. */
  private said = '';
  private unshown = '';
  /** What has been shown of the line that it is on. */
  private lineSoFar = '';
  private timer: NodeJS.Timeout | undefined;
  private readonly calls = new Map<string, Call>();

  constructor(
    private readonly cwd: string,
    private readonly emit: Turn['emit'],
  ) {}

  get answer(): Reply['answer'] {
    return lastJsonObject(this.said);
  }

  update(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') this.say(update.content.text);
    else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
      this.report(this.merged(update, update.sessionUpdate === 'tool_call'));
    else if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') this.usd = update.cost.amount;
  }

  requestFor(update: ToolCallUpdate): PermissionRequest {
    const call = this.merged(update, true);
    const { kind: its } = call;
    const kind = EDITS.includes(its ?? '')
      ? 'edit'
      : its === 'execute' || commandOf({ ...call, title: '' })
        ? 'command'
        : its === 'read' || its === 'search'
          ? 'read'
          : its === 'think'
            ? its
            : 'other';
    const paths = (call.named ?? []).map((file) => path.resolve(this.cwd, file));
    if (kind !== 'command') return { kind, text: call.title ?? 'a tool', paths };
    const folder = folderOf(call);
    return { kind, text: commandOf(call), paths, folder: folder && path.resolve(this.cwd, folder) };
  }

  /** Words come in pieces, and a secret can only be masked whole. So a line is shown up to its last blank at most. */
  private say(text: string): void {
    if (text.startsWith('[MODE_UPDATE]')) return;
    this.said += text;
    if (this.said.length > 2 * KEPT_CHARACTERS) this.said = this.said.slice(-KEPT_CHARACTERS);
    this.unshown += text;
    this.show(this.unshown.length > LONGEST_LINE ? this.unshown.length : this.unshown.lastIndexOf('\n') + 1);
    this.timer =
      this.timer?.refresh() ?? setTimeout(() => this.show(this.unshown.search(/(?<=\s|[.!?:]$)\S*$/)), PAUSE_MS);
  }

  private show(length: number): void {
    if (length <= 0) return;
    const piece = this.unshown.slice(0, length);
    const text = piece.replace(/^.*/, (rest) => maskRestOfLine(this.lineSoFar, rest)).trimEnd();
    const lines = this.lineSoFar + piece;
    this.lineSoFar = lines.slice(lines.lastIndexOf('\n') + 1).slice(-LOOK_BACK);
    this.unshown = this.unshown.slice(length);
    if (text) this.emit({ type: 'text', text });
  }

  flush(): void {
    this.timer = void clearTimeout(this.timer);
    this.show(this.unshown.length);
  }

  /** An update holds only what has changed. One may come after the answer, so only a new call discards what was said. */
  private merged(update: ToolCallUpdate, mayBeNew: boolean): Call {
    this.flush();
    const known = this.calls.get(update.toolCallId);
    if (mayBeNew && !known) this.said = '';
    const call = {
      ...known,
      ...Object.fromEntries(Object.entries(update).filter(([, value]) => value !== null && value !== undefined)),
      named: [...new Set([...(known?.named ?? []), ...pathsOf(update)])],
    } as Call;
    if (known && diffsOf(known).length > 0 && call.status !== 'failed') call.content = known.content;
    if (this.calls.size >= MOST_OPEN_CALLS) this.calls.delete(this.calls.keys().next().value!);
    this.calls.set(update.toolCallId, call);
    return call;
  }

  private report(call: Call): void {
    const { cwd, emit } = this;
    const [isEdit, isOver] = [EDITS.includes(call.kind ?? ''), call.status === 'completed' || call.status === 'failed'];
    if (isOver) this.calls.delete(call.toolCallId);
    if (isEdit && call.status === 'completed')
      return pathsOf(call).forEach((file) => {
        const diff = diffsOf(call).find(({ path }) => path === file);
        emit(editEvent(cwd, file, diff?.oldText ?? undefined, diff?.newText));
      });

    // While it is pending, its input may still be on the way.
    if (!isEdit && !call.isShown && call.status && call.status !== 'pending') {
      call.isShown = true;
      const [file] = pathsOf(call);
      if (call.kind === 'execute') emit({ type: 'tool', kind: 'command', text: commandOf(call) });
      else if (call.kind === 'read' && file) emit({ type: 'tool', kind: 'read', text: shownPath(cwd, file) });
      else emit({ type: 'tool', kind: 'other', text: call.title ?? 'Used a tool' });
    }
    for (const part of isOver ? (call.content ?? []) : [])
      if (part.type === 'content' && part.content.type === 'text') emit({ type: 'output', text: part.content.text });
  }
}
