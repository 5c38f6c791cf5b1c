// What the three trials add to a submit, apart from the checks themselves: a ticket with a check, against one with none.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { DemoProject } from '../../scripts/demo/project.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { draftText } from '../support/ticket-text.mjs';
import { median, timeNow } from './support.mjs';

const [PAIRS, FILES, TARGET_MS] = [7, 1000, 1000];

const root = makeScratchFolder('bench');
try {
  const project = new DemoProject(path.join(root, 'project'));
  for (let number = 0; number < FILES; number++) project.write(`lib/${number % 50}/${number}.js`, `// ${number}\n`);
  project.write('test/old.test.js', '');
  project.initRepository();
  project.commit('Add the files');
  project.ct2('init');

  /** Each change edits an old test too, so that all three trials run. */
  function submit(number, checks) {
    const id = String(number).padStart(3, '0');
    project.write(`.ct2/draft/${id}-ticket.md`, draftText({ id, checks }));
    for (const words of [
      ['seal', id],
      ['pickup', '--start'],
      ['plan', id],
    ])
      project.ct2(...words);
    for (const file of ['src/new.js', 'test/old.test.js']) project.write(file, `// ${id}\n`);
    project.commit('Add a file');
    project.ct2('tick', id, '1', '2');
    return timeNow(() => project.ct2('review-enter', id));
  }

  const rows = Array.from({ length: PAIRS }, (_, at) => ({
    node: timeNow(() => execFileSync(process.execPath, ['-e', '0'], { env: {} })),
    added: submit(2 * at + 1, [[1, 'test -f src/new.js']]) - submit(2 * at + 2, []),
  }));
  const [ms, ratio] = [median(rows.map(({ added }) => added)), median(rows.map(({ added, node }) => added / node))];
  console.log(
    `The trials add ${ratio.toFixed(1)}× node -e 0 (${ms.toFixed(0)} ms), target ${TARGET_MS} ms ${ms < TARGET_MS ? 'met' : 'MISSED'}`,
  );
  if (ms >= TARGET_MS) process.exitCode = 1;
} finally {
  removeFolder(root);
}
