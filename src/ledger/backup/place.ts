/** Where the copies of a ledger lie: under the git folder, which `git clean` leaves alone. Each ledger has its own. */
import fs from 'node:fs';
import nodePath from 'node:path';
import { gitPlaceOf } from '../../system/git-folder';
import type { Ledger } from '../ledger';
import { paths } from '../paths';
import { wayFrom } from '../../system/files';

export interface Copy {
  /** The id of the ledger, so that a new one never overwrites the copy of one that was deleted. */
  id: string;
  /** It holds `.ct2/`, as a project does. */
  folder: string;
}

const ID = /^[\w-]{8,80}$/;

/** Undefined outside git. */
export function shelfOf({ project }: Pick<Ledger, 'project'>): string | undefined {
  const place = gitPlaceOf(project);
  const name = place && encodeURIComponent(wayFrom(place.root, project));
  return place && nodePath.join(place.gitFolder, 'ct2', name ? `ledger-${name}` : 'ledger');
}

export const ledgerIdOf = (ledger: Ledger): string | undefined =>
  ID.exec(ledger.readIfAble(paths.ledgerId)?.trim() ?? '')?.[0];

/** Newest first, since an id starts with its time. */
export function copiesOf(ledger: Pick<Ledger, 'project'>): Copy[] {
  const shelf = shelfOf(ledger);
  const ids = shelf && fs.existsSync(shelf) ? fs.readdirSync(shelf).filter((name) => ID.test(name)) : [];
  return ids
    .sort()
    .reverse()
    .map((id) => ({ id, folder: nodePath.join(shelf!, id) }));
}

/** The folders of this repository that have, or had, a ledger. */
export function projectsWithCopies({ project }: Pick<Ledger, 'project'>): string[] {
  const { root = '', gitFolder } = gitPlaceOf(project) ?? {};
  const shelves = gitFolder && nodePath.join(gitFolder, 'ct2');
  const names = shelves && fs.existsSync(shelves) ? fs.readdirSync(shelves) : [];
  return names.map((name) => nodePath.join(root, decodeURIComponent(name.replace(/^ledger-?/, ''))));
}
