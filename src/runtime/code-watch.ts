import { withWorkingFiles } from '../core/git/files/fingerprint';
import { filesChanged } from '../core/reviews/change';
import type { Ledger } from '../ledger/reader/ledger';

/** Outside git a ticket's fingerprint covers only its touched files, and an agent can write anywhere. */
const EVERYTHING = { id: '', touchedFiles: ['**'] };

export interface CodeState {
  fingerprint: string;
  /** Relative to the project. Empty if the earlier code is no longer on record. */
  changed: string[];
}

/** All the code in a folder, and what has changed in it since an earlier look. */
export function fingerprintCode(ledger: Ledger, workdir: string, since?: string): Promise<CodeState> {
  return withWorkingFiles(ledger, EVERYTHING, { keep: true, workdir }, async (files) => {
    const { fingerprint, git } = files;
    if (since === undefined || since === fingerprint) return { fingerprint, changed: [] };
    if (!git) return { fingerprint, changed: (await files.changedSince(since)) ?? [] };
    const changes = await filesChanged(git, since, fingerprint).catch(() => []);
    return { fingerprint, changed: changes.flatMap(({ from, path }) => (from ? [from, path] : path)) };
  });
}
