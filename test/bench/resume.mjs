// Resuming a long run: the whole command, from its start to the first thing that it has to ask.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { DemoProject } from '../../scripts/demo/project.mjs';
import { ROOT } from '../../scripts/support/paths.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { proposal, scriptAgents, writes } from '../support/agent-script.mjs';
import { pairedRatio, report } from './support.mjs';

const EVENTS = 10_000;

const root = makeScratchFolder('bench');
try {
  const project = new DemoProject(path.join(root, 'project'));
  project.write('README.md', 'A shop.\n');
  project.initRepository();
  project.commit('Start');
  project.ct2('init');
  const decisions = [{ question: 'Which format?', options: ['CSV', 'XLSX'], packets: ['export'] }];
  const packets = [{ ...proposal('export'), kind: 'task' }];
  scriptAgents(project.folder, { document: writes('prd'), split: { answer: { packets, decisions } } });
  const node = (...args) => spawnSync(process.execPath, args, { cwd: project.folder, env: { PATH: process.env.PATH } });
  const auto = (...args) => {
    const { status, stdout } = node(path.join(ROOT, 'dist/bin/ct2'), 'auto', ...args);
    if (status !== 5 || !stdout.includes('Which format?')) throw new Error(`It did not reach its question: ${stdout}`);
  };
  auto('full', 'Export the orders');

  const runs = path.join(project.folder, '.ct2/runs');
  const log = path.join(runs, fs.readdirSync(runs)[0], 'events.jsonl');
  const ts = new Date().toISOString();
  const events = Array.from({ length: EVENTS }, (_, at) =>
    at % 5 === 0
      ? { ts, table: 'step', key: `step-${at}`, set: { result: { summary: 'It did one thing. '.repeat(10) } } }
      : { ts, table: 'run', key: '', set: { owner: 'forge', nextProof: `the checks of ${at}`, spentMs: at } },
  );
  fs.appendFileSync(log, events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  report(
    'Resume a run of 10,000 events',
    await pairedRatio(
      () => auto('resume'),
      () => node('-e', '0'),
    ),
    5,
  );
} finally {
  removeFolder(root);
}
