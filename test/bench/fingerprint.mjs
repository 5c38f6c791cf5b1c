// What a fingerprint costs beside `git status`, in pairs, on a repository of 20,000 files.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { loadSource, pairedRatio, report } from './support.mjs';

const FILES = 20_000;
const TARGET = 3;

const root = makeScratchFolder('bench');
const git = (...args) =>
  promisify(execFile)(
    'git',
    ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args],
    { cwd: root },
  );
const fileAt = (number) => path.join(root, `package-${number % 40}`, `folder-${number % 1000}`, `file-${number}.js`);

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  // Git rereads any file that is as new as its index.
  fs.utimesSync(file, new Date(Date.now() - 60_000), new Date(Date.now() - 60_000));
}

try {
  const { Ledger, withWorkingFiles } = await loadSource('ledger/reader/ledger', 'core/git/files/fingerprint');
  for (let number = 0; number < FILES; number++) write(fileAt(number), `export const value = ${number};\n`.repeat(30));
  await git('init');
  await git('add', '--all');
  await git('commit', '--quiet', '--message', 'Add the files');

  const fingerprint = () => withWorkingFiles(new Ledger(root), {}, { keep: false }, (files) => files.fingerprint);
  const status = () => git('status');
  report('clean tree', await pairedRatio(fingerprint, status), TARGET);
  for (let number = 0; number < 10; number++) {
    write(fileAt(number * 101), 'changed\n');
    write(fileAt(FILES + number), 'new\n');
  }
  report('10 changed and 10 new files', await pairedRatio(fingerprint, status), TARGET);
} finally {
  removeFolder(root);
}
