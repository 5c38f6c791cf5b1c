import fs from 'node:fs';
import { expect, test } from 'vitest';
import { onGitHub } from '../support/github/connect.mjs';
import { CLOSING_STEPS, proposal, scriptAgents, touches, writes } from '../support/agent-script.mjs';

test('Auto delivers one pull request and reads it back, also when killed after its push', async () => {
  const { p, hub, ct2 } = await onGitHub();
  const criteria = [{ text: 'The module is there.', check: 'test -e src/export.js' }];
  const packets = [proposal('export', { criteria }), proposal('mail', { criteria, depends_on: ['export'] })];
  const split = { answer: { packets: packets.map((each) => ({ ...each, kind: 'task' })) } };
  scriptAgents(p.dir, { ...CLOSING_STEPS, document: writes('prd'), split, build: touches });
  const pushes = p.path('../pushes');
  const run = ct2('auto', 'full', 'Export the orders', '--deliver', 'pr');
  fs.writeFileSync(
    p.path('../origin.git/hooks/post-receive'),
    `#!/bin/sh\necho push >> ${pushes}; kill -9 ${run.child.pid}`,
    { mode: 0o755 },
  );
  expect([(await run).code, hub.pulls]).toEqual(['SIGKILL', []]);

  const { code, json } = await ct2('auto', 'resume');
  const [pull, ...more] = hub.pulls;
  expect([code, json.handoff[0], more, p.read(pushes)]).toEqual([0, expect.stringContaining(pull.url), [], 'push\n']);
  expect([pull.base, hub.filesOf(pull).map(({ filename }) => filename)]).toEqual([
    'main',
    ['src/export.js', 'src/mail.js'],
  ]);
});
