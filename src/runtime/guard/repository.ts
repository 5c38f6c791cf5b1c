/** What every worktree shares with the user's own checkout: git's settings, its hooks and the base branch. */
import fs from 'node:fs';
import path from 'node:path';
import { OUR_REFLOG_ENTRY } from '../../core/git/branches/advance';
import { baseBranch, LAST_LANDING } from '../../core/git/branches/branches';
import { raiseBlock } from '../../core/tickets/blocked-messages';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { activityPath, type AgentActivity, listActivities } from '../../ledger/records/activity';
import { listSome } from '../../ledger/text/lines';
import { sha256 } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import { wayInside } from '../../system/files';
import { Git } from '../../system/git';
import { gitPlaceOf } from '../../system/git-folder';
import { describeStep } from './undo';

export interface RepositoryState {
  settings: string[];
  hooks: string[];
  base: string;
  tip?: string;
}

/** Git and CT2 write these in the course of any work. */
const ROUTINE_SETTING = /^(branch|submodule|lfs|vscode|gui|gitg)\./;
/** How a person's own work moves the base. */
const BY_HAND = /^(commit|pull|merge|cherry-pick|revert|rebase)\b/;
const MOST_MOVES = 200;

function hooksIn(folder: string): string[] {
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).flatMap((name) => {
    const stats = name.endsWith('.sample')
      ? undefined
      : fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile()
      ? `${name}\n${stats.mode} ${sha256(fs.readFileSync(path.join(folder, name), 'latin1'))}`
      : [];
  });
}

/** Undefined outside git. */
export async function lookAtRepository(ledger: Ledger, base?: string): Promise<RepositoryState | undefined> {
  const [git, place] = [new Git(ledger.project), gitPlaceOf(ledger.project)];
  const listed = place && (await git.ask('config', '--local', '--includes', '--null', '--list'));
  if (!place || !listed) return undefined;
  const settings = listed.split('\0').filter((entry) => entry && !ROUTINE_SETTING.test(entry));
  const hooksPath = settings.findLast((entry) => entry.startsWith('core.hookspath\n'))?.split('\n')[1];
  const folder = hooksPath ? path.resolve(place.root, hooksPath) : path.join(place.commonFolder, 'hooks');
  // Hooks that lie among the working files are code, and change with each landing.
  const hooks = hooksIn(
    wayInside(place.commonFolder, folder) === undefined ? path.join(place.commonFolder, 'hooks') : folder,
  );
  base ??= await baseBranch(ledger, git);
  return { settings, hooks, base, tip: await git.localBranch(base) };
}

/** Each entry is a name, a line break and a value. Values are left out, since an address may hold a password. */
function namesChanged(before: string[], after: string[]): string[] {
  const differing = [...before, ...after].filter((entry) => !before.includes(entry) || !after.includes(entry));
  return [...new Set(differing.map((entry) => entry.split('\n')[0]!))];
}

/** How the base moved, unless that was only by our landings. A move that looks like a person's own work has no `alarm`. */
async function moveOfBase(
  ledger: Ledger,
  { ticket }: AgentActivity,
  before: RepositoryState,
  tip: string | undefined,
): Promise<{ alarm?: string } | undefined> {
  const { base, tip: old } = before;
  if (!old || tip === old) return undefined;
  const git = new Git(ledger.project);
  const way = `It was at ${old.slice(0, 12)}, and "git reflog ${base}" lists its moves.`;
  if (!tip) return { alarm: `It was deleted, and was at ${old.slice(0, 12)}.` };
  const log = await git.ask(
    'log',
    '-g',
    `-${MOST_MOVES}`,
    '--no-show-signature',
    '--format=%H %gs',
    `refs/heads/${base}`,
    '--',
  );
  const entries = log?.split('\n').filter(Boolean) ?? [];
  const since = entries.slice(
    0,
    Math.max(
      0,
      entries.findIndex((entry) => entry.startsWith(old)),
    ),
  );
  const moves = since.map((entry) => entry.replace(/^\w+ ?/, '')).filter((move) => !move.startsWith(OUR_REFLOG_ENTRY));
  if (since.length > 0 ? moves.length === 0 : tip === (await git.resolve(LAST_LANDING))) return undefined;

  const branch = ticket && new Catalog(ledger).withId(ticket).map((file) => readTicket(ledger, file)?.branch)[0];
  const met = branch && branch !== base && (await git.ask('merge-base', `refs/heads/${branch}`, tip));
  if (met && !(await git.isAncestor(met, old)))
    return { alarm: `It now shares commits with ${branch}, which has not been approved. ${way}` };
  return moves.length > 0 && moves.every((move) => BY_HAND.test(move)) ? {} : { alarm: `That was no landing. ${way}` };
}

/** Tells the user of what changed during a step. It may be their own doing, so nothing is undone. Returns warnings. */
export async function checkRepository(
  ledger: WritableLedger,
  activity: AgentActivity,
  before: RepositoryState | undefined,
): Promise<string[]> {
  const after = before && (await lookAtRepository(ledger, before.base));
  if (!before || !after) return [];
  const [settings, hooks] = [namesChanged(before.settings, after.settings), namesChanged(before.hooks, after.hooks)];
  const move = await moveOfBase(ledger, activity, before, after.tip);
  const findings = [
    settings.length > 0 && [
      `The git setting ${listSome(settings)} changed`,
      'It applies to your own checkout too. "git config --local --edit" shows it.',
    ],
    hooks.length > 0 && [`The git hook ${listSome(hooks)} changed`, 'It applies to your own checkout too.'],
    move?.alarm && [`The branch ${before.base} moved`, move.alarm],
  ].filter((finding) => Array.isArray(finding));
  const steps = listActivities(ledger).filter((each) => each.agent || activityPath(each) === activityPath(activity));
  const when = `during ${steps.map(describeStep).join(', and ') || describeStep(activity)}`;
  const warnings = findings.map(([what, more]) => {
    const body = `${what} ${when}. ${more} If you did that yourself, dismiss this.`;
    raiseBlock(ledger, { role: 'run', subject: `${what} while an agent was at work`, body, cause: 'git-changed' });
    return `${what} while an agent was at work. ${more}`;
  });
  const commits = `The branch ${before.base} got new commits while an agent was at work. If they are not yours, see "git log ${before.base}".`;
  return move && !move.alarm ? [...warnings, commits] : warnings;
}
