import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { proposal, writes } from '../../support/agent-script.mjs';
import { ok } from '../../support/day.mjs';
import { CONFIG, project } from '../../support/scratch-project.mjs';
import { autoProject, states } from './support.mjs';

test.each(['prd', 'milestone', 'design'])(
  '%s writes its document, once it is whole, and builds nothing',
  async (mode) => {
    const p = await autoProject({ document: [{ answer: { text: '## Problem\n\nSome.' } }, writes(mode)] });
    const { code, json } = p.auto(mode, 'Export orders');
    expect([code, json.handoff[0], p.steps(), p.git('status', '--porcelain', '-uall')]).toEqual([
      0,
      expect.stringContaining('is written and checked'),
      ['document', 'document'],
      `?? docs/${mode}/export-orders.md`,
    ]);
  },
);

test('design also builds, if asked', async () => {
  const p = await autoProject({ document: writes('design') });
  expect([p.auto('design', 'Export orders', '--build').code, p.onMain()]).toEqual([0, ['a.js', 'app.js']]);
});

test('sweep makes the improvements that lie inside its boundary', async () => {
  const evidence = [{ file: 'src/app.js', line: 2, note: 'It repeats itself.' }];
  const candidates = [
    { ...proposal('deploy', { touched_files: ['deploy.js'] }), evidence },
    { ...proposal('tidy'), evidence },
  ];
  const p = await autoProject({ discover: [{ answer: { candidates } }, { answer: { candidates: [] } }] });
  expect([states(p.auto('sweep', 'src')), p.onMain(), p.plan()]).toEqual([
    ['done'],
    ['app.js', 'tidy.js'],
    expect.stringContaining('deploy.js lies outside src'),
  ]);
});

test('clean proves, reviews and lands the working files, and plans nothing', async () => {
  const p = await autoProject({}, 'gates:\n  test: grep -q mended src/app.js');
  p.write('src/app.js', 'mended\n');
  expect([p.auto('clean', 'fix: Mend the app').code, p.git('show', 'main:src/app.js'), p.steps()]).toEqual([
    0,
    'mended',
    ['review', 'review', 'self-review', 'final-review'],
  ]);
});

describe('gates', () => {
  test("are suggested from the project's scripts, adopted, run and recorded", async () => {
    const p = await project();
    p.write('package.json', JSON.stringify({ scripts: { lint: 'exit 3', test: 'true', start: 'false' } }));
    ok(p, 'gate', '--adopt');
    const { code, json } = p.ct2('gate', '--json');
    expect([code, json.results.map(({ name, status, evidence }) => [name, status, p.exists(evidence)]).sort()]).toEqual(
      [
        1,
        [
          ['lint', 'failed', true],
          ['test', 'passed', true],
        ],
      ],
    );
    expect([ok(p, 'gate', 'test').stdout, p.ct2('gate', 'e2e').stderr]).toEqual([
      expect.stringContaining('1 of 1'),
      expect.stringContaining('no gate "e2e"'),
    ]);
  });

  test.each([
    'gates:\n  test: [npm, test]',
    'gates:\n  test:',
    'gates: npm test',
    'gates:\n  test: "npm test\n  lint: x',
  ])('that are written as %j do not pass for none', async (block) => {
    const p = await project();
    p.write(CONFIG, `${p.read(CONFIG)}${block}\n`);
    expect(p.ct2('gate')).toMatchObject({ code: 2, stderr: expect.stringMatching(/harness.yaml:\d+/) });
  });
});

test('clean goes on after a kill in the middle of its commit', async () => {
  const p = await autoProject({}, 'gates:\n  test: grep -q mended src/app.js');
  p.write('src/app.js', 'mended\n');
  const run = p.start('auto', 'clean');
  fs.writeFileSync(p.path('.git/hooks/pre-commit'), `#!/bin/sh\nrm $0; kill -9 ${run.child.pid}; exit 1`, {
    mode: 0o755,
  });
  expect([(await run).code, p.auto('resume').code, p.git('show', 'main:src/app.js')]).toEqual(['SIGKILL', 0, 'mended']);
});
