// Backlog.md, the nearest tool to ours, on as many tasks as we have tickets.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { DemoProject } from '../../scripts/demo/project.mjs';
import { providePackages } from '../../scripts/programs/install.mjs';
import { run } from '../../scripts/support/programs.mjs';
import { until } from '../support/workbench/until.mjs';
import { stateOf, titleOf } from './ledgers.mjs';

const STATUSES = { draft: 'To Do', backlog: 'In Progress', done: 'Done' };

const taskText = (number, count, title) => `---
id: TASK-${number}
title: ${title}
status: ${STATUSES[stateOf(number, count)]}
assignee: []
created_date: '2026-03-02 09:00'
labels: []
dependencies: []
priority: medium
ordinal: ${number * 1000}
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Uploads from trains fail one time in ten. Retry an upload that fails, and give up after three attempts.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 A failed upload is sent again.
- [ ] #2 The third failure is reported.
<!-- AC:END -->
`;

export class BacklogProject {
  constructor(folder, count) {
    const modules = providePackages('backlog-md', ['backlog.md@1.52.0']);
    // Its own binary, so that its launcher's start of Node is not held against it.
    const native = fs.readdirSync(modules).find((name) => name.startsWith('backlog.md-'));
    Object.assign(this, { folder, count, program: path.join(modules, native, 'backlog') });

    const project = new DemoProject(folder);
    project.write('src/app.js', 'export {};\n');
    project.initRepository();
    project.commit('Start');
    this.run('init', 'Bench', '--defaults', '--agent-instructions', 'none');
    this.run('config', 'set', 'remoteOperations', 'false');
    for (let number = 1; number <= count; number++) this.retitle(number, titleOf(number));
  }

  run(...args) {
    run(this.program, args, { cwd: this.folder, stdio: ['ignore', 'ignore', 'pipe'] });
  }

  retitle(number, title) {
    const file = path.join(this.folder, 'backlog', 'tasks', `task-${number} - Task.md`);
    fs.writeFileSync(file, taskText(number, this.count, title));
  }

  /** Starts its web board. */
  async serve() {
    const port = await freePort();
    const server = spawn(this.program, ['browser', '--no-open', '--port', port], { cwd: this.folder });
    let output = '';
    server.stdout.on('data', (text) => (output += text));
    server.stderr.resume();
    const stop = () => (server.kill('SIGKILL'), once(server, 'exit'));
    await until('Backlog.md to listen', () => output.includes(`:${port}`)).catch(async (error) => {
      await stop();
      throw error;
    });
    return { url: `http://127.0.0.1:${port}/`, stop };
  }
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}
