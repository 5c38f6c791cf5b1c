/** Shell commands. Helm and the lenses get a short list of programs. Forge needs any, so only its plain writes are seen. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Role } from '../../../ledger/model/vocabulary';
import { realPathFrom } from '../real-path';
import { type Craft, craftOf, seatOf } from '../seats';
import type { Asker, Objection } from './place';
import { readObjection } from './reads';
import { readCommandLine, type SimpleCommand } from './shell-words';
import { writeObjection } from './writes';

const list = (words: string): string[] => words.split(' ');

const SHARED = 'status show inbox needs-you decision lesson ticket-audit plan-audit cost';
const CT2_COMMANDS: Record<Craft, string[]> = {
  helm: list(`${SHARED} new seal revise helm-canvas follow-up`),
  forge: list(
    `${SHARED} pickup plan ac-verify tick untick evidence review-enter git-start git-submit pr-respond duration-check put-back unpark worktree refresh`,
  ),
  lens: list('status sidecar-publish reconcile'),
};
const READERS = list('cat head tail wc ls pwd cd echo grep rg');
const GIT_READERS = list('diff show log blame status ls-files ls-tree rev-parse');
/** With these, a reader runs a program, writes a file or looks outside the history. */
const ESCAPES = /^--(pre|hostname-bin|out|no-index|contents|ext-diff)/;
const PREAMBLE = /^(\w+=.*|env|sudo|command|exec|time|nohup|npx|if|then|else|do|while|[!{])$/s;
const DEVICES = /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/;

const operandsOf = (args: string[]): string[] => args.filter((arg) => !arg.startsWith('-'));

/** The files that the usual file commands change. */
function changedBy(program: string, args: string[], locate: (file: string) => string): string[] {
  const operands = operandsOf(args);
  const isInPlace = args.some((arg) => /^(-[a-zA-Z]*i|--in-place)/.test(arg));
  if (list('rm rmdir unlink tee touch').includes(program)) return operands;
  if (list('sed perl truncate chmod').includes(program) && (isInPlace || !['sed', 'perl'].includes(program)))
    return operands.filter((file) => file !== '' && fs.existsSync(locate(file)));
  if (program === 'dd') return operands.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []);
  if (!list('cp mv ln install rsync').includes(program)) return [];
  const target = args.includes('-t') ? args[args.indexOf('-t') + 1] : operands.at(-1);
  if (target === undefined) return [];
  const sources = operands.filter((file) => file !== target);
  const isFolder = fs.existsSync(locate(target)) && fs.statSync(locate(target)).isDirectory();
  const made = isFolder ? sources.map((file) => `${target}/${path.basename(file)}`) : [target];
  return program === 'mv' ? [...sources, ...made] : made;
}

function programObjection(role: Role, program: string, args: string[]): Objection {
  const craft = craftOf(role);
  if (/^ct2(-|$)/.test(program)) {
    const name = program.slice(4) || operandsOf(args)[0];
    const isAllowed = name === undefined || CT2_COMMANDS[craft].includes(name);
    return isAllowed ? undefined : `${role} may not run "ct2 ${name}". Leave that to its own role, or to the user.`;
  }
  if (craft === 'forge') return undefined;
  const readsHistory = craft === 'lens' && program === 'git' && GIT_READERS.includes(args[0] ?? '');
  if (readsHistory && args.some((arg) => arg.includes('.ct2'))) return 'A lens does not read the ledger through git.';
  if ((readsHistory || READERS.includes(program)) && !args.some((arg) => ESCAPES.test(arg))) return undefined;
  const more = craft === 'lens' ? `, and git ${GIT_READERS.join(', ')}. The "check" tool runs the tests` : '';
  return `${role} may not run this "${program}". It has ct2, ${READERS.join(', ')}${more}.`;
}

/** A search with no path of its own reads the current folder. */
function readBy(program: string, args: string[], locate: (file: string) => string): string[] {
  if (!list('cat head tail wc grep rg').includes(program)) return [];
  if (program !== 'grep' && program !== 'rg') return operandsOf(args);
  const named = operandsOf(args).filter((file) => fs.existsSync(locate(file)));
  const isRecursive = program === 'rg' || args.some((arg) => /^(-[a-zA-Z]*[rRd]|--(rec|deref|dir))/.test(arg));
  return isRecursive && !named.some((file) => file !== operandsOf(args)[0]) ? [...named, '.'] : named;
}

async function commandObjection(asker: Asker, command: SimpleCommand, locate: (file: string) => string) {
  const { role } = asker;
  const start = command.words.findIndex((word) => (role && role !== 'forge') || !PREAMBLE.test(word));
  const [name = '', ...args] = start < 0 ? [] : command.words.slice(start);
  const program = role && role !== 'forge' ? name : path.basename(name);
  if (role && command.words.some((word) => /^CT2_ROLE(=|$)/.test(word)))
    return 'A session keeps the role that it was opened in. Leave CT2_ROLE alone.';
  const refused = role && name !== '' ? programObjection(role, program, args) : undefined;
  if (refused) return refused;

  for (const file of [...command.outputs, ...changedBy(program, args, locate)].filter((file) => !DEVICES.test(file))) {
    // Where a variable stands for part of the name, only what is closed to everyone can be told.
    const objection = await writeObjection(file.includes('$') ? { ...asker, role: undefined } : asker, locate(file));
    if (objection) return `${file}: ${objection}`;
  }
  for (const file of seatOf(role) === 'lens' ? [...command.inputs, ...readBy(program, args, locate)] : []) {
    const objection = readObjection(asker, locate(file));
    if (objection) return `${file}: ${objection}`;
  }
  return undefined;
}

export async function shellObjection(asker: Asker, text: string, cwd: string): Promise<Objection> {
  const { commands, computed, hasWildcard } = readCommandLine(text);
  const seat = seatOf(asker.role);
  if ((computed && (seat === 'helm' || seat === 'lens')) || (hasWildcard && seat === 'lens'))
    return `For ${asker.role}, a command has to name its files plainly. Spell out what the shell would expand.`;

  let folder = cwd;
  const locate = (file: string) => realPathFrom(folder, file.replace(/^~(?=\/|$)/, os.homedir));
  for (const command of commands) {
    const objection = await commandObjection(asker, command, locate);
    if (objection) return objection;
    if (command.words[0] === 'cd') folder = locate(operandsOf(command.words)[1] ?? '~');
  }
  return undefined;
}
