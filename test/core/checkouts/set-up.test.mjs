import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { expect, test } from 'vitest';
import { configure, DONE, filesOn, withTicket, WORK } from './support.mjs';
import { builds, scriptAgents } from '../../support/agent-script.mjs';
import { ok, repository } from '../../support/day.mjs';
import { Project } from '../../support/scratch-project.mjs';

const OFFLINE = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };
const run = (p, program, ...args) => execFileSync(program, args, { cwd: p.dir, env: { ...process.env, ...OFFLINE } });
const manifest = (name, more) => JSON.stringify({ name, version: '1.0.0', ...more });

test('a workspace is installed from the lock file above the ledger, and its packages come from the checkout', async () => {
  const root = new Project();
  root.git('init');
  root.commit({
    '.gitignore': 'node_modules\n',
    'package.json': manifest('top', { workspaces: ['packages/*'] }),
    'packages/money/package.json': manifest('money'),
    'packages/money/index.js': 'exports.rate = 0;\n',
    'packages/shop/package.json': manifest('shop', { dependencies: { money: '1.0.0' } }),
  });
  run(root, 'npm', 'install');
  root.commit();
  const p = root.from('packages/shop').withEnv(OFFLINE);
  ok(p, 'init');
  const build = builds({ '../money/index.js': 'exports.rate = 1;\n' }, { notes: '../money/index.js holds the rate.' });
  await withTicket(p, `node -e "process.exit(require('money').rate === 1 ? 0 : 1)"`, { build });
  ok(p, 'run', '--land');
  expect(root.read('packages/money/index.js')).toContain('rate = 1');
});

test.each(['branch-per-ticket', 'direct-to-main'])(
  'under %s, a dependency that the builder adds is installed, and the lock file joins the change',
  async (git) => {
    const p = (await repository({ git })).withEnv(OFFLINE);
    p.commit({
      'package.json': manifest('shop'),
      'libs/money/package.json': manifest('money'),
      'libs/money/index.js': '',
    });
    run(p, 'npm', 'install');
    p.commit();
    const adding = (place) =>
      builds(
        { 'package.json': manifest('shop', { dependencies: { money: place } }) },
        { notes: 'package.json names it.' },
      );
    await withTicket(p, `node -e "require('money')"`, { build: [adding('9.9.9'), adding('file:libs/money')] });
    ok(p, 'run', '--land');
    expect(p.git('show', 'main:package-lock.json')).toContain('node_modules/money');
    expect(
      p
        .calls()
        .filter(({ step }) => step === 'build')
        .map(({ prompt }) => /can no longer be installed/.test(prompt)),
    ).toEqual([false, true]);
    expect(p.calls().at(-1).prompt).toContain('Outside touched-files: package.json\n');
  },
);

test.each([
  [{ 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
  [{ 'yarn.lock': '', 'uv.lock': '' }, 'yarn install --frozen-lockfile && uv sync --frozen'],
  [
    { 'bun.lock': '', 'pnpm-lock.yaml': '', 'package.json': manifest('a', { packageManager: 'bun@1.2.0' }) },
    'bun install --frozen-lockfile',
  ],
  [
    { 'poetry.lock': '', 'web/package-lock.json': '', 'web/node_modules/a': '', 'example/yarn.lock': '' },
    'poetry install && (cd "web" && npm ci)',
  ],
])('with %j, the set-up is %s', async (files, command) => {
  const p = await repository();
  p.commit(files);
  await withTicket(p);
  ok(p, 'pickup');
  expect(ok(p, 'worktree', '001', '--json').json.suggested_setup).toBe(command);
});

test('nothing that set-up writes is committed', async () => {
  const p = await repository();
  configure(p, 'worktree_setup: ln -s .. node_modules && echo made > src/generated.js && echo more >> src/app.js');
  await withTicket(p, `test -f src/generated.js && ${DONE}`);
  const before = p.git('rev-parse', 'main');
  expect(ok(p, 'run', '--land').stderr).toMatch(/Set-up changed src\/app.js, which git tracks, so that was undone/);
  expect(p.git('diff', '--name-only', before, 'main')).toBe('src/retry.js');
});

test("a set-up that links to the user's own packages is refused", async () => {
  const p = await repository();
  p.commit({ 'packages/money/index.js': '' });
  fs.mkdirSync(p.path('node_modules'));
  fs.symlinkSync('../packages/money', p.path('node_modules/money'));
  configure(p, `worktree_setup: ln -s ${p.path('node_modules')} node_modules`);
  await withTicket(p);
  expect(p.ct2('run').stdout).toMatch(/node_modules\/money leads to your own checkout/);
  expect(p.calls()).toEqual([]);
});

test('four tickets cost six set-ups at most, and a changed lock file costs more', async () => {
  const p = await repository();
  configure(p, `worktree_setup: mkdir node_modules && echo a > node_modules/a && echo >> ${p.path('../set-ups')}`);
  const ids = ['001', '002', '003', '004'];
  for (const id of ids) await p.add('backlog', { id, checks: [[1, `test -f node_modules/a && test -f src/${id}.js`]] });
  scriptAgents(p.dir, Object.fromEntries(ids.map((id) => [`build/${id}`, builds({ [`src/${id}.js`]: '' })])));
  ok(p, 'run', '--land');
  const count = p.read('../set-ups').length;
  expect(count).toBeLessThanOrEqual(6);
  ok(p, 'doctor', '--checkout');
  expect(p.read('../set-ups')).toHaveLength(count);
  p.commit({ 'yarn.lock': 'new' });
  ok(p, 'doctor', '--checkout');
  expect(p.read('../set-ups')).toHaveLength(count + 1);
});

test('what was built from other code, or left by a check, is never in a later run', async () => {
  const p = await repository();
  p.commit({ '.gitignore': 'made/\n*.tmp\n' });
  configure(p, 'worktree_setup: mkdir -p made && cp src/*.js made/');
  await withTicket(p, 'grep -q retry made/retry.js && test ! -e left.tmp && touch left.tmp');
  ok(p, 'run', '--land');
  p.git('rm', 'src/retry.js');
  p.commit();
  configure(p, 'gates:', `  look: ls made > ${p.path('../seen')}`);
  ok(p, 'doctor', '--checkout');
  expect(p.read('../seen')).toBe('app.js\n');
});

test('a build inside a folder with the name of an install is still a build', async () => {
  const p = await repository();
  p.commit({ '.gitignore': 'dist\n', 'src/tools/index.js': 'old\n' });
  configure(p, 'worktree_setup: mkdir -p src/tools/dist && cp src/tools/index.js src/tools/dist');
  await withTicket(p, 'grep -q new src/tools/dist/index.js', { build: builds({ 'src/tools/index.js': 'new\n' }) });
  ok(p, 'run', '--land');
});

test('uv gets the extras that the user has installed', async () => {
  const p = await repository();
  p.commit({
    'uv.lock': '',
    'pyproject.toml': '[project.optional-dependencies]\ndev = ["pytest-cov>=4"]\ngpu = ["torch"]\n',
  });
  p.write('.venv/lib/python3.12/site-packages/pytest_cov-5.0.dist-info/RECORD', '');
  await withTicket(p);
  ok(p, 'pickup');
  expect(ok(p, 'worktree', '001', '--json').json.suggested_setup).toBe('uv sync --frozen --extra dev');
});

test('after a kill, its check is ended and its checkout is used again', async () => {
  const p = (await repository()).withEnv({ TMPDIR: fs.mkdtempSync(`${os.tmpdir()}/own-`) });
  const pidFile = p.path('../pid');
  configure(p, 'gates:', `  slow: test -f ${pidFile} || { echo $$ > ${pidFile}; exec sleep 100; }`);
  const killed = p.start('doctor', '--checkout');
  await expect.poll(() => p.exists(pidFile) && p.read(pidFile), { timeout: 60_000 }).toMatch(/\d+\n/);
  killed.child.kill('SIGKILL');
  await killed;
  ok(p, 'doctor', '--checkout');
  const state = () =>
    execFileSync('sh', ['-c', `ps -o stat= -p ${p.read(pidFile).trim()} || true`], { encoding: 'utf8' });
  await expect.poll(state).toMatch(/^\s*(Z.*)?\s*$/);
  expect(p.list(p.env.TMPDIR).filter((name) => name.startsWith('ct2-checkout'))).toHaveLength(1);
});

test('kept checkouts are bounded, and one that is damaged is made again', async () => {
  const TMPDIR = fs.mkdtempSync(`${os.tmpdir()}/own-`);
  let p;
  for (let count = 0; count < 10; count++) ok((p = (await repository()).withEnv({ TMPDIR })), 'doctor', '--checkout');
  expect(p.list(TMPDIR)).toHaveLength(8);
  for (const name of p.list(TMPDIR)) p.remove(`${TMPDIR}/${name}/files/project/.git`);
  expect(ok(p, 'doctor', '--checkout').stdout).toMatch(/ok +checkout/);
});

test.each([
  ['an editable', 'the interpreter'],
  ['an editable', '.venv'],
  ['a plain', '.venv'],
])("%s install in %s does not make checks read the user's code", async (kind, place) => {
  const p = await repository();
  p.commit({ '.gitignore': '.venv\n__pycache__\n', 'src/shop/__init__.py': 'RATE = 0\n', 'pyproject.toml': '' });
  const venv = place === '.venv' ? place : p.path('../venv');
  run(p, 'python3', '-m', 'venv', '--without-pip', venv);
  const packages = run(p, `${venv}/bin/python`, '-c', 'import site; print(site.getsitepackages()[0])')
    .toString()
    .trim();
  if (kind === 'an editable') p.write(`${packages}/__editable__.shop.pth`, `${p.path('src')}\n`);
  else {
    p.write(`${packages}/shop/__init__.py`, 'RATE = 0');
    p.write(`${packages}/shop-1.dist-info/direct_url.json`, JSON.stringify({ url: `file://${p.dir}`, dir_info: {} }));
  }
  p.write(`${packages}/helper.py`, '');
  const rate = (value) => builds({ ...WORK, 'src/shop/__init__.py': `RATE = ${value}\n` });
  await withTicket(p, `${venv}/bin/python -c 'import shop, helper'`, { build: [rate('1 / 0'), rate(1)] });
  ok(p, 'run', '--land');
  expect([p.read('src/shop/__init__.py'), filesOn(p).join()]).toEqual([
    'RATE = 1\n',
    expect.not.stringContaining('venv'),
  ]);
});
