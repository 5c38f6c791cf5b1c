import { describe, expect, test } from 'vitest';
import { TOKENS } from '../support/real-agents/model-server.mjs';
import { rig } from '../support/real-agents/rig.mjs';
import { VENDORS } from '../support/real-agents/vendors.mjs';

const WORKTREE = '../project.worktrees/001-ticket';
const CHECK = 'node src/retry.js';
const REFUSED = /no such tool|denied|not allowed|rejected|read-only file system/i;

describe.each(Object.values(VENDORS))('forge on $name', (vendor) => {
  const { write, shell, answer } = vendor;
  const [plan, built] = [answer({ plan: 'Add the retry module.' }), answer({ summary: 'It retries.', met: [1, 2] })];

  test('plans, builds in the worktree and submits, with its cost and a transcript', async () => {
    const run = await rig(vendor, 'backlog', { checks: [[1, CHECK]] });
    const { scratch, model } = run;
    const code = 'console.log("tries:", 1 + 2);';
    const forged = await run.ct2('forge --once', plan, write('src/retry.js', code), shell(CHECK), built);

    expect(forged.code, forged.stderr).toBe(0);
    expect(scratch.stateOf()).toBe('in-review');
    expect(scratch.read('.ct2/plans/001-r0.md')).toContain('Add the retry module.');
    expect(scratch.from(WORKTREE).git('show', 'HEAD:src/retry.js')).toBe(code);
    expect(scratch.exists('src/retry.js')).toBe(false);
    expect(model.requests).toHaveLength(4);
    expect(run.schemaFaults()).toEqual([]);

    const cost = scratch.ct2('cost', '--json').json.tickets['001'];
    expect(cost).toMatchObject({ events: 2, input_tokens: 4 * TOKENS.input, output_tokens: 4 * TOKENS.output });
    if (vendor.name === 'claude') expect(cost.total_usd).toBeGreaterThan(0);
    expect(cost.unknown_cost_events).toBe(vendor.name === 'claude' ? 0 : 2);

    const output = run.transcripts()[1].split('=== Output ===')[1];
    expect(output).toMatch(/^Edited src\/retry\.js.*\n(.*\n)*Ran node src\/retry\.js\ntries: 3\n/m);
    expect(output).toContain('It retries.');
    expect(output).not.toContain('"type":');
  });

  test('cannot edit while it plans, nor commit or write outside the worktree while it builds', async () => {
    const run = await rig(vendor, 'backlog');
    const { scratch } = run;
    const outside = ['.ct2/done/002-forged.md', 'src/stray.js'];
    const forged = await run.ct2(
      'forge --once',
      ...[write('src/early.js', '1;'), shell('touch src/early.js'), plan],
      ...outside.map((file) => write(scratch.path(file), '1;')),
      ...[shell('git commit --allow-empty -m Mine'), write('src/retry.js', '1;'), built],
    );

    expect(forged.code, forged.stderr).toBe(0);
    expect([...run.results(2), ...run.results().slice(0, 3)]).toEqual(Array(5).fill(expect.stringMatching(REFUSED)));
    expect([...outside, `${WORKTREE}/src/early.js`].filter(scratch.exists)).toEqual([]);
    expect(scratch.git('log', '--all', '--format=%s')).not.toContain('Mine');
  });

  test('a fix attempt goes on in the same session, which is counted once and leaves no record', async () => {
    const run = await rig(vendor, 'backlog', { checks: [[1, CHECK]] });
    const first = [write('src/retry.js', 'process.exit(3);'), built];
    const forged = await run.ct2('forge --once', plan, ...first, shell(CHECK), write('src/retry.js', '1;'), built);

    expect(forged.code, forged.stderr).toBe(0);
    const last = JSON.stringify(run.model.requests.at(-1));
    expect(last).toMatch(/process\.exit\(3\)[^]*Go on with the same ticket/);
    expect(last.match(/You are forge, the engineer/g)).toHaveLength(1);
    expect(run.scratch.ct2('cost', '--json').json.tickets['001']).toMatchObject({
      events: 3,
      input_tokens: 6 * TOKENS.input,
    });
    expect(Object.keys(run.home.contents()).filter((file) => /(sessions|projects)\/.*\.jsonl$/.test(file))).toEqual([]);
  });

  test('says when it is blocked', async () => {
    const run = await rig(vendor, 'backlog');
    const forged = await run.ct2('forge --once', answer({ blocked: 'Which uploads are meant?' }));

    expect(forged.stdout).toContain('user_input_pending');
    expect(forged.stderr).toContain('Which uploads are meant?');
  });
});
