/** Where the backups of a ledger lie: under the git folder, which `git clean` leaves alone. Each ledger has its own. */
import nodePath from 'node:path';
import fs from 'node:fs';
import { filesUnder, haveSameBytes, wayFrom } from '../../system/files';
import { gitPlaceOf } from '../../system/git-folder';
import { isTicketName } from '../model/listing';
import { paths } from '../model/paths';
import { STATES } from '../model/vocabulary';
import type { Ledger } from './ledger';

export interface Backup {
  /** The id of the ledger, so that a new one never overwrites the backup of one that was deleted. */
  id: string;
  /** It holds `.ct2/`, as a project does. */
  folder: string;
}

const ID = /^[\w-]{8,80}$/;
const TEMPORARY = /^\.ct2\/(\.tmp|\.cache|\.unfinished|worktrees|\.meta\/(.*\.lock|move\.json))(\/|$)/;
/** What editors and file managers leave beside a file for a while. */
const EDITOR_FILE = /(\/\.[^/]*\.sw[a-p]|~|\/\.#[^/]*|#|\/4913|\/\.DS_Store|\.(tmp|vsctmp|crswap|part))$/;
/** Clocks and the like, which other CT2 tools remove as they work. */
const BOOKKEEPING =
  /^\.ct2\/(\.meta\/(?!.*\.(parked|worktree|stacked)$)|runtime\/(?!review-drafts\/)|watchers\/|logs\/witness\.log)/;

export const isBackedUp = (path: string): boolean => !TEMPORARY.test(path) && !EDITOR_FILE.test(path);

/** Whether a person should hear of it when this file vanishes. */
export const isRecord = (path: string): boolean => isBackedUp(path) && !BOOKKEEPING.test(path);

/** The folder that holds a project's backups. Undefined outside git. */
export function backupRootOf({ project }: Pick<Ledger, 'project'>): string | undefined {
  const place = gitPlaceOf(project);
  const name = place && encodeURIComponent(wayFrom(place.root, project));
  return place && nodePath.join(place.gitFolder, 'ct2', name ? `ledger-${name}` : 'ledger');
}

export const ledgerIdOf = (ledger: Ledger): string | undefined =>
  ID.exec(ledger.readIfAble(paths.ledgerId)?.trim() ?? '')?.[0];

/** Newest first, since an id starts with its time. */
export function backupsOf(ledger: Pick<Ledger, 'project'>): Backup[] {
  const root = backupRootOf(ledger);
  const ids = root && fs.existsSync(root) ? fs.readdirSync(root).filter((name) => ID.test(name)) : [];
  return ids
    .sort()
    .reverse()
    .map((id) => ({ id, folder: nodePath.join(root!, id) }));
}

/** The backup of this very ledger. One that has lost its id is known by its tickets, or by having lost those too. */
export function ownBackup(ledger: Ledger): Backup | undefined {
  const root = backupRootOf(ledger);
  const id = root && ledgerIdOf(ledger);
  if (id) return { id, folder: nodePath.join(root, id) };
  const backups = backupsOf(ledger);
  if (backups.length === 0) return undefined;
  const tickets = STATES.map(paths.state).flatMap((folder) =>
    ledger
      .list(folder)
      .filter(isTicketName)
      .map((name) => `${folder}/${name}`),
  );
  if (tickets.length === 0) return ledger.exists(paths.protocolVersion) ? undefined : backups[0];
  return backups.find(({ folder }) =>
    tickets.some((path) => haveSameBytes(ledger.absolute(path), nodePath.join(folder, path))),
  );
}

/** Whether a file or folder has gone from the ledger, and its backup still has it. */
export function isRestorable(ledger: Ledger, path: string): boolean {
  const backup = ledger.exists(path) ? undefined : ownBackup(ledger);
  return backup !== undefined && fs.existsSync(nodePath.join(backup.folder, path));
}

export const RESTORE_ADVICE = 'Run "ct2 restore" to bring it back from the backup in the git folder.';

/** The files at or under a path of a backup. */
export const filesIn = ({ folder }: Backup, path: string): string[] =>
  filesUnder(folder, path, (each) => !isBackedUp(each));

/** The folders of this repository that have, or had, a ledger. */
export function projectsWithBackups({ project }: Pick<Ledger, 'project'>): string[] {
  const { root = '', gitFolder } = gitPlaceOf(project) ?? {};
  const folder = gitFolder && nodePath.join(gitFolder, 'ct2');
  return (folder && fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => name.startsWith('ledger'))
    .map((name) => nodePath.join(root, decodeURIComponent(name.replace(/^ledger-?/, ''))));
}
