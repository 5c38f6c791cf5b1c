import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { NewTicket } from '../../core/tickets/create';
import { Ledger, type WritableLedger } from '../../ledger/reader/ledger';
import { openForWriting } from '../../ledger/store/lock';
import { Git } from '../../system/git';
import { initLedger } from './init';

/** It needs nothing installed but git. */
export const HELLO_TICKET: NewTicket = {
  title: 'Say hello',
  requirements: ['Add a file named hello.txt that holds the word hello, in lower case.'],
  constraints: ['Change no other file, and add no test.'],
  context: 'A first ticket, to see how a check proves a criterion.',
  criteria: [{ text: 'The file hello.txt says hello.', commands: ['git grep -q --untracked hello -- hello.txt'] }],
  touchedFiles: ['hello.txt'],
};

const SETTINGS = {
  'user.name': 'CT2',
  'user.email': 'ct2@localhost',
  'commit.gpgsign': 'false',
  'core.hooksPath': '.git/hooks',
};

/** A new repository with CT2 set up, in a temporary folder that holds nothing else. `removeScratchProject` deletes that. */
export async function makeScratchProject(): Promise<WritableLedger> {
  const folder = path.join(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-'))), 'practice');
  fs.mkdirSync(folder);
  const git = new Git(folder);
  await git.run('init', '--quiet', '--initial-branch=main');
  for (const [key, value] of Object.entries(SETTINGS)) await git.run('config', key, value);
  await git.run('commit', '--quiet', '--allow-empty', '--message', 'Start');
  await initLedger(folder);
  return openForWriting(new Ledger(folder));
}

export const removeScratchProject = (project: string): void =>
  fs.rmSync(path.dirname(project), { recursive: true, force: true });
