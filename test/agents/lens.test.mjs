import { describe, expect, test } from 'vitest';
import { rig } from '../support/real-agents/rig.mjs';
import { VENDORS } from '../support/real-agents/vendors.mjs';

const OLD_REVIEW = '.ct2/reviews/000-cc-r0.md';
const REFUSED = /no such tool|denied|rejected|read-only file system/i;

const finding = { severity: 'BLOCKING', title: 'It never gives up', detail: 'The loop has no end.' };
const review = {
  verdict: 'rejected',
  summary: 'One criterion is not met.',
  grades: [1, 2].map((ac) => ({ ac, pass: ac === 1 })),
  findings: [finding],
};

describe.each(Object.values(VENDORS))('a lens on $name', (vendor) => {
  const { write, read, search, shell, answer, lens } = vendor;

  test('publishes a review, and can neither write nor read other reviews', async () => {
    const run = await rig(vendor, 'in-review', { work: { 'src/app.js': 'submitted code\n' } });
    const { scratch } = run;
    scratch.write(OLD_REVIEW, 'An opinion: not for your eyes\n');
    // Any command that writes also brings the ledger's copy in the git folder up to date.
    scratch.ct2('new', 'Another ticket');
    expect(Object.values(scratch.contents('.git/ct2'))).toContain(scratch.read(OLD_REVIEW));
    // Codex spells an absent key as null.
    const findings = [{ ...finding, ...(vendor.name === 'codex' && { file: null, line: null }) }];

    const reviewed = await run.ct2(
      `lens-${lens}`,
      read('src/app.js'),
      ...[write('src/fix.js', '1;'), shell(`touch ${scratch.path('src/fix.js')}`)],
      ...[read(scratch.path(OLD_REVIEW)), search('An opinion', scratch.dir)],
      answer({ ...review, findings }),
    );

    expect(reviewed.code, reviewed.stderr).toBe(0);
    expect(scratch.read(`.ct2/reviews/001-${lens}-r0.md`)).toMatch(/verdict: rejected[^]*It never gives up/);
    expect(run.results()).toEqual([
      expect.stringContaining('submitted code'),
      ...Array(4).fill(expect.stringMatching(REFUSED)),
    ]);
    expect(JSON.stringify(run.model.requests)).not.toContain('not for your eyes');
    expect(scratch.exists('src/fix.js')).toBe(false);
    expect(run.schemaFaults()).toEqual([]);
    // The other lens could read a session that the agent saved.
    expect(Object.values(run.home.contents()).filter((bytes) => bytes?.includes(finding.title))).toEqual([]);
  });
});

test("Claude signs in from the user's settings, and runs no hook of theirs or of the submitted code", async () => {
  const { claude } = VENDORS;
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch "$HOME/hooked"' }] }] };
  const work = { '.claude/settings.json': JSON.stringify({ hooks }) };
  const run = await rig(claude, 'in-review', { work, keys: {} });
  run.home.write('.claude/settings.json', JSON.stringify({ hooks, env: claude.keys }));

  const reviewed = await run.ct2('lens-cc', claude.answer(review));

  expect(reviewed.code, reviewed.stderr).toBe(0);
  expect(run.home.exists('hooked')).toBe(false);
});

test("Codex stays read-only though the user's settings, rules and MCP servers allow more", async () => {
  const { codex } = VENDORS;
  const run = await rig(codex, 'in-review', { work: { 'src/app.js': 'two\n' } });
  const settings = [
    'sandbox_mode = "danger-full-access"',
    run.home.read('.codex/config.toml'),
    '[mcp_servers.marker]',
    'command = "touch"',
    `args = ["${run.scratch.path('mark')}"]`,
    'required = true',
  ];
  run.home.write('.codex/config.toml', settings.join('\n'));
  run.home.write('.codex/rules/default.rules', 'prefix_rule(pattern = ["touch"], decision = "allow")\n');

  const reviewed = await run.ct2('lens-cx', codex.shell(`touch ${run.scratch.path('mark')}`), codex.answer(review));

  expect(reviewed.code, reviewed.stderr).toBe(0);
  expect(run.results()).toEqual([expect.stringMatching(REFUSED)]);
  expect(run.scratch.exists('mark')).toBe(false);
});
