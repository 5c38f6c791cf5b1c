// `node test/bench/scale.mjs [board] [SIZE...]` runs the board, or the commands at those sizes. Package first.
import fs from 'node:fs';
import path from 'node:path';
import { VSIX } from '../../scripts/support/paths.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { BacklogProject } from './backlog-md.mjs';
import { benchBoard } from './board.mjs';
import { benchCommands } from './commands.mjs';
import { makeLedger } from './ledgers.mjs';
import { reportAmount } from './support.mjs';

const asked = process.argv.length > 2 ? process.argv.slice(2) : ['board', '100', '1000', '10000', '100000'];
const scratch = makeScratchFolder('bench');
const pairs = new Map();

function pairOf(count) {
  if (!pairs.has(count)) {
    const ours = makeLedger(path.join(scratch, `ours-${count}`), count);
    pairs.set(count, { count, ours, theirs: new BacklogProject(path.join(scratch, `theirs-${count}`), count) });
  }
  return pairs.get(count);
}

try {
  reportAmount('the .vsix', fs.statSync(VSIX).size / 1000, ' kB', 2000);
  // First, since the commands add drafts that would push the card that it watches off the screen.
  if (asked.includes('board')) await benchBoard(pairOf(100), pairOf(10_000));
  for (const size of asked.filter((part) => part !== 'board')) await benchCommands(pairOf(+size));
} finally {
  removeFolder(scratch);
}
