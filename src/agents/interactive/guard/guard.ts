import os from 'node:os';
import * as z from 'zod/mini';
import { Refusal } from '../../../ledger/model/problem';
import { findLedger } from '../../../ledger/reader/locate';
import { parseObject } from '../../../ledger/text/json';
import { realPathFrom } from '../real-path';
import { declaredRole } from '../seats';
import { shellObjection } from './commands';
import type { Objection } from './place';
import { readObjection } from './reads';
import { type Rewrite, writeObjection } from './writes';

const text = z.optional(z.string());
const edit = { old_string: text, new_string: text, replace_all: z.optional(z.boolean()) };
const ToolUse = z.object({
  tool_name: z.string(),
  cwd: text,
  tool_input: z.object({
    file_path: text,
    notebook_path: text,
    path: text,
    command: text,
    content: text,
    edits: z.optional(z.array(z.object(edit))),
    ...edit,
  }),
});
type ToolUse = z.infer<typeof ToolUse>;

/** An edit whose old text we cannot find might land anywhere, so it counts as emptying the file. */
const rewriteOf =
  ({ content, edits, ...single }: ToolUse['tool_input']): Rewrite =>
  (before) =>
    content ??
    (edits ?? [single]).reduce(
      (now, { old_string: from = '', new_string: to = '', replace_all: all }) =>
        now.includes(from) ? now[all ? 'replaceAll' : 'replace'](from, () => to) : '',
      before.replaceAll('\r\n', '\n'),
    );

// prettier-ignore
const CMDLETS = {
  'remove-item': 'rm', del: 'rm', 'move-item': 'mv', 'rename-item': 'mv', 'copy-item': 'cp', 'new-item': 'touch',
  'set-content': 'tee', 'add-content': 'tee', 'out-file': 'tee', 'get-content': 'cat', 'select-string': 'grep', 'set-location': 'cd',
} as Partial<Record<string, string>>;

/** Close enough to judge by the same rules: the files that it names, and what it does to them. */
const asPosix = (command: string): string =>
  command.replaceAll('\\', '/').replace(/(?<=^|[;|&(]\s*)[\w-]+/gm, (name) => CMDLETS[name.toLowerCase()] ?? name);

async function objectionTo({ tool_name: tool, tool_input: input, cwd = process.cwd() }: ToolUse): Promise<Objection> {
  // The agent may have left the project's folder since it started.
  const ledger = [cwd, process.env.CLAUDE_PROJECT_DIR ?? cwd]
    .map((start) => findLedger(start, { upward: true }))
    .find(Boolean);
  const asker = { role: declaredRole(), ledger };
  if (tool === 'Bash') return shellObjection(asker, input.command ?? '', cwd);
  if (tool === 'PowerShell') return shellObjection(asker, asPosix(input.command ?? ''), cwd);

  const file = input.file_path ?? input.notebook_path ?? input.path ?? '.';
  const real = realPathFrom(cwd, file.replace(/^~(?=\/|$)/, os.homedir));
  const objection = /^(Write|(Multi|Notebook)?Edit)$/.test(tool)
    ? await writeObjection(asker, real, rewriteOf(input))
    : /^(Read|Grep)$/.test(tool)
      ? readObjection(asker, real)
      : undefined;
  return objection && `${file}: ${objection}`;
}

/** Judges one tool call, as Claude Code describes it to a hook, and refuses if the role may not make it. */
export async function guardToolUse(json: string): Promise<void> {
  const use = ToolUse.safeParse(parseObject(json)).data;
  if (!use)
    throw new Refusal('usage', 'The guard reads a PreToolUse event on stdin: JSON with tool_name and tool_input.');
  const objection = await objectionTo(use);
  if (objection) throw new Refusal('gate', objection);
}
