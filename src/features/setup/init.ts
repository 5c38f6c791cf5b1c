import fs from 'node:fs';
import path from 'node:path';
import { restoreLedger } from '../../ledger/backup/restore';
import type { GitStrategy } from '../../ledger/config/settings';
import { LEDGER, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { isRestorable, ownBackup } from '../../ledger/reader/backup-place';
import { Ledger } from '../../ledger/reader/ledger';
import { PROTOCOL_VERSIONS } from '../../ledger/reader/protocol';
import { createFiles, createFolders, FOLDERS, missingParts, starterFiles } from '../../ledger/setup/layout';
import { openForWriting } from '../../ledger/store/lock';
import { Catalog } from '../../ledger/tickets/catalog';
import { excludeLocally } from '../../system/excludes';
import { Git } from '../../system/git';
import { migrate } from './migrate';

export const STRATEGY_NOTES: Record<GitStrategy, string> = {
  'branch-per-ticket': 'Each ticket gets a branch of its own.',
  'direct-to-main': 'Work is committed on the base branch, so it is there before anyone has reviewed it.',
  none: 'CT2 makes no branches and pushes nothing.',
};

export interface InitOptions {
  repair?: boolean;
  /** Asked only in a repository, and only when the configuration has to be written. */
  chooseStrategy?: () => GitStrategy | Promise<GitStrategy>;
}

export type InitResult =
  | { outcome: 'exists'; missing: string[] }
  | { outcome: 'created' | 'repaired'; created: string[]; inRepository: boolean; strategy: GitStrategy };

/** A folder, made along with the ledger's own and removed last. */
const UNFINISHED = `${LEDGER}/.unfinished`;

const wasCutShort = (ledger: Ledger): boolean => ledger.exists(UNFINISHED);

export async function initLedger(folder: string, { repair, chooseStrategy }: InitOptions = {}): Promise<InitResult> {
  const ledger = openForWriting(new Ledger(path.resolve(folder)), { anyProtocol: true });
  if (!fs.statSync(ledger.project, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal('not-found', `The folder ${ledger.project} does not exist. Create it first.`);
  }
  const existed = ledger.exists(LEDGER) && !wasCutShort(ledger);
  if (existed && !repair) return { outcome: 'exists', missing: missingParts(ledger) };

  // The user's own settings are better than new ones.
  const restored = existed
    ? missingParts(ledger).filter((part) => !FOLDERS.includes(part) && isRestorable(ledger, part))
    : [];
  if (restored.length > 0) restoreLedger(ledger, { from: ownBackup(ledger)?.id, only: restored });

  const git = await Git.open(ledger.project);
  let strategy: GitStrategy = 'none';
  if (ledger.exists(paths.config)) strategy = ledger.config.gitStrategy;
  else if (git) strategy = (await chooseStrategy?.()) ?? 'branch-per-ticket';

  if (git) await excludeLocally(git, [`${LEDGER}/`]);
  if (!existed) fs.mkdirSync(ledger.absolute(UNFINISHED), { recursive: true });
  const created = [...restored, ...createFolders(ledger), ...createFiles(ledger, starterFiles(strategy))];
  if (!ledger.exists(paths.protocolVersion)) {
    // Tickets with no marker are from 0.1, and must not be stamped as current without their migrations.
    if (new Catalog(ledger).files().length > 0)
      for (const from of PROTOCOL_VERSIONS.slice(0, -1)) await migrate(ledger, from);
    createFiles(ledger, { [paths.protocolVersion]: `${PROTOCOL_VERSIONS.at(-1)}\n` });
    created.push(paths.protocolVersion);
  }
  fs.rmSync(ledger.absolute(UNFINISHED), { recursive: true, force: true });
  return { outcome: existed ? 'repaired' : 'created', created, inRepository: git !== undefined, strategy };
}
