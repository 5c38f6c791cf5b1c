import fs from 'node:fs';
import path from 'node:path';
import { LEDGER, paths } from '../../../ledger/model/paths';
import type { Ledger } from '../../../ledger/reader/ledger';
import { createFile } from '../../../ledger/store/disk';
import { openForWriting } from '../../../ledger/store/lock';
import { formatJson, parseObject } from '../../../ledger/text/json';
import { sha256 } from '../../../ledger/text/stamps';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { Git } from '../../../system/git';
import { withWorkingTree } from '../../../system/working-tree';
import { differences, type Manifest, takeManifest } from './manifest';
import { workdirOf } from './workdir';

/** Pathspecs for the whole repository but its ledgers, which some teams commit. */
export const ALL_CODE = [':/', `:(top,glob,exclude)**/${LEDGER}/**`];

const MAX_MANIFEST_BYTES = 64 * 1024 * 1024;

/** A ticket's working files at one moment. It can be asked questions only inside the callback that lends it. */
export interface WorkingFiles {
  fingerprint: string;
  /** Absent outside git. It can read the fingerprint as a tree. */
  git?: Git;
  /** Outside git, `touched-files` match nothing, so no edit will ever change the fingerprint. */
  isEmpty?: boolean;
  /** Undefined when that code is no longer on record. */
  changedSince(fingerprint: string): Promise<string[] | undefined>;
}

/** The repository that holds the code. One that ignores the whole project holds none of it. */
export async function openRepository({ workdir }: Pick<Ledger, 'workdir'>): Promise<Git | undefined> {
  const git = await Git.open(workdir);
  const isBelowRoot = git && !fs.existsSync(path.join(workdir, '.git'));
  return isBelowRoot && (await git.succeeds('check-ignore', '-q', '.')) ? undefined : git;
}

/** What no fingerprint sees, relative to the repository's root. A folder that is ignored whole ends in `/`. */
export async function ignoredPaths(place: Pick<Ledger, 'workdir'>): Promise<string[]> {
  const git = await openRepository(place);
  return git
    ? git.paths('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--full-name', ':/')
    : [];
}

/** Paths are relative to the repository's root. */
export const changedFiles = (git: Git, from: string, to: string): Promise<string[]> =>
  git.paths('diff-tree', '-r', '-z', '--name-only', from, to, '--', ...ALL_CODE);

function fromManifest(ledger: Ledger, manifest: Manifest, keep: boolean): WorkingFiles {
  const text = formatJson(manifest);
  const fingerprint = sha256(text);
  if (keep && !ledger.exists(paths.manifest(fingerprint)))
    createFile(openForWriting(ledger, { anyProtocol: true }), paths.manifest(fingerprint), text);
  const changedSince = (earlier: string) => {
    const then = parseObject(ledger.readIfAble(paths.manifest(earlier), MAX_MANIFEST_BYTES));
    return Promise.resolve(then && differences(then, manifest));
  };
  return { fingerprint, changedSince, isEmpty: Object.keys(manifest).length === 0 };
}

/** With `keep`, the code is stored so that it can be compared with later. Without it, nothing is written. */
export async function withWorkingFiles<T>(
  ledger: Ledger,
  ticket: Pick<Ticket, 'id' | 'touchedFiles'>,
  { keep, workdir = workdirOf(ledger, ticket) }: { keep: boolean; workdir?: string },
  use: (files: WorkingFiles) => T | Promise<T>,
): Promise<T> {
  const repository = await openRepository({ workdir });
  if (!repository) return use(fromManifest(ledger, await takeManifest(workdir, ticket.touchedFiles), keep));
  return withWorkingTree(repository, { without: LEDGER, keep }, (fingerprint, git) =>
    use({
      fingerprint,
      git,
      changedSince: (earlier) => changedFiles(git, earlier, fingerprint).catch(() => undefined),
    }),
  );
}
