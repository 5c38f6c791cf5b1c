// What CT2 adds to an agent's step: whole commands with an agent that answers at once, less that agent's own time.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { DemoProject } from '../../scripts/demo/project.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { builds, scriptAgents } from '../support/agent-script.mjs';
import { draftText } from '../support/ticket-text.mjs';
import { median, timeNow } from './support.mjs';

const [TICKETS, FILES, TARGET_MS] = [7, 1000, 1000];

const root = makeScratchFolder('bench');
try {
  const project = new DemoProject(path.join(root, 'project'));
  for (let number = 0; number < FILES; number++) project.write(`lib/${number % 50}/${number}.js`, `// ${number}\n`);
  project.initRepository();
  project.commit('Add the files');
  project.ct2('init');
  scriptAgents(project.folder, { build: builds({ 'src/new.js': '' }) });

  const rows = Array.from({ length: TICKETS }, (_, at) => {
    const id = `00${at + 1}`;
    project.write(`.ct2/draft/${id}-ticket.md`, draftText({ id, checks: [[1, 'test -f src/new.js']] }));
    project.ct2('seal', id);
    const node = timeNow(() => execFileSync(process.execPath, ['-e', '0'], { env: {} }));
    const [forge, lens] = [['forge', '--once'], ['lens-cc']].map((words) => timeNow(() => project.ct2(...words)));
    const calls = fs.readFileSync(path.join(project.folder, '.ct2/telemetry/cost.jsonl'), 'utf8').trim().split('\n');
    const [plan, build, review] = calls.slice(-3).map((line) => JSON.parse(line).duration_ms);
    return { node, forge: (forge - plan - build) / 2, lens: lens - review };
  });
  for (const role of ['forge', 'lens']) {
    const [ms, ratio] = [median(rows.map((row) => row[role])), median(rows.map((row) => row[role] / row.node))];
    console.log(
      `${role}, a step: ${ratio.toFixed(1)}× node -e 0 (${ms.toFixed(0)} ms), target ${TARGET_MS} ms ${ms < TARGET_MS ? 'met' : 'MISSED'}`,
    );
    if (ms >= TARGET_MS) process.exitCode = 1;
  }
} finally {
  removeFolder(root);
}
