import path from 'node:path';
import * as tar from 'tar';

export const LEDGERS = path.join(import.meta.dirname, '../fixtures/ledgers');

/** A project with one of every record, as a release wrote it. */
export const unpackLedger = (release, folder) =>
  tar.extract({ file: path.join(LEDGERS, release, 'project.tar.br'), cwd: folder, sync: true, preserveOwner: false });
