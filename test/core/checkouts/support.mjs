import fs from 'node:fs';
import { builds, scriptAgents } from '../../support/agent-script.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';

export const WORK = { 'src/retry.js': 'retry\n' };
export const DONE = 'grep -q retry src/retry.js';

export const configure = (p, ...lines) => fs.appendFileSync(p.path(CONFIG), `${lines.join('\n')}\n`);

/** Seals a ticket with one check, and gives every role a scripted agent. */
export async function withTicket(p, check = DONE, steps = {}, draft = {}) {
  await p.add('backlog', { checks: [[1, check]], ...draft });
  p.calls = scriptAgents(p.dir, { build: builds(WORK), ...steps });
  p.steps = () => p.calls().map(({ step }) => step);
  return p;
}

export function writeScript(p, file, text) {
  p.write(file, `#!/bin/sh\n${text}\n`);
  fs.chmodSync(p.path(file), 0o755);
}

export const filesOn = (p, branch = 'main') => p.git('ls-tree', '-r', '--name-only', branch).split('\n');
