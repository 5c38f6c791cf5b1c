import fs from 'node:fs';
import os from 'node:os';
import nodePath from 'node:path';
import type { Vendor } from '../../../ledger/config/agent-settings';
import { type Problem, Refusal } from '../../../ledger/model/problem';
import { Ledger } from '../../../ledger/reader/ledger';
import { randomHex } from '../../../ledger/text/stamps';
import { rename } from '../../../system/files';
import { realPath, wayWithin } from '../real-path';
import { ENTRIES } from './entries';
import { type Merge, Unmergeable } from './merge';

export interface FileStep {
  path: string;
  /** `keep` is for a skill that the user has edited. */
  action: 'create' | 'update' | 'none' | 'keep';
  before?: string;
  after?: string;
}

export const isWrite = ({ action }: FileStep): boolean => action === 'create' || action === 'update';

/** An agent's files belong to the checkout, which may be a linked worktree. */
const checkoutOf = (ledger: Ledger): Ledger => new Ledger(ledger.workdir);

function stepFor(checkout: Ledger, path: string, merge: Merge): FileStep {
  if (wayWithin(checkout.project, realPath(checkout.absolute(path))) === undefined)
    throw new Unmergeable('A link takes it outside the project');
  const before = checkout.read(path);
  const after = merge(before);
  const action = after === undefined ? 'keep' : after === before ? 'none' : before === undefined ? 'create' : 'update';
  return { path, action, before, after };
}

/** Writes nothing. One file that cannot be merged refuses them all, so that a set-up is never half done. */
export function planSetUp(ledger: Ledger, vendor: Vendor): FileStep[] {
  const checkout = checkoutOf(ledger);
  if (realPath(checkout.project) === realPath(os.homedir()))
    throw new Refusal(
      'usage',
      'This is your home folder, where these files would apply to every project. Run it in one.',
    );
  const problems: Problem[] = [];
  const steps = Object.entries(ENTRIES[vendor]).flatMap(([path, merge]) => {
    try {
      return stepFor(checkout, path, merge);
    } catch (error) {
      if (!(error instanceof Unmergeable)) throw error;
      const place = nodePath.relative(ledger.project, checkout.absolute(path));
      problems.push({ code: 'unmergeable', path: place, line: error.line, message: `${error.message}.` });
      return [];
    }
  });
  if (problems.length === 0) return steps;
  const files = problems.map(({ path }) => path).join(' and ');
  throw new Refusal('unreadable', `Nothing was changed. Fix ${files}, and set up again.`, problems);
}

function replace(file: string, text: string): void {
  fs.mkdirSync(nodePath.dirname(file), { recursive: true });
  const staged = `${file}.${randomHex()}.tmp`;
  try {
    // These files may hold keys, so the copy is never more open than the original.
    const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode;
    fs.writeFileSync(staged, text, { flag: 'wx', flush: true, mode });
    if (mode !== undefined) fs.chmodSync(staged, mode);
    rename(staged, file);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

export function applySetUp(ledger: Ledger, steps: FileStep[]): void {
  const [checkout, writes] = [checkoutOf(ledger), steps.filter(isWrite)];
  const changed = writes.find(({ path, before }) => checkout.read(path) !== before);
  if (changed) throw new Refusal('conflict', `${changed.path} changed just now, so nothing was written. Try again.`);
  for (const { path, after } of writes) replace(realPath(checkout.absolute(path)), after!);
}

/** What is left for the user. */
export const NEXT_STEPS: Record<Vendor, string> = {
  claude: 'Commit these files, then restart Claude Code and accept its ct2 server.',
  codex: 'Commit these files, then restart Codex. It reads .codex/config.toml only in a project that you have trusted.',
};
