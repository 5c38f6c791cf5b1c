import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { provideActionlint } from '../../scripts/programs/actionlint.mjs';
import { ROOT } from '../../scripts/support/paths.mjs';
import { findProgram } from '../../scripts/support/programs.mjs';
import { onGitHub } from '../support/github/connect.mjs';
import { lines } from '../support/day.mjs';
import { project } from '../support/scratch-project.mjs';

const ACTION = fs.readFileSync(path.join(ROOT, 'action.yml'), 'utf8');
const ACTIONLINT = provideActionlint();
const CHECKS = [[1, 'test -z "$GITHUB_STEP_SUMMARY" && git grep -q retry src']];

/** A pull_request event as GitHub sends it, less the addresses of its API. */
function eventOf(hub, pull) {
  const user = { login: 'ana', id: 1, type: 'User' };
  const repo = {
    id: 1,
    name: hub.name,
    full_name: `${hub.owner}/${hub.name}`,
    html_url: hub.url,
    default_branch: 'main',
    owner: { login: hub.owner },
  };
  const side = (ref) => ({ label: `${hub.owner}:${ref}`, ref, sha: hub.git('rev-parse', ref), user, repo });
  const { number, url: html_url, title, state } = pull;
  const pull_request = {
    number,
    html_url,
    title,
    state,
    user,
    body: null,
    draft: false,
    merged: false,
    head: side(pull.head),
    base: side(pull.base),
  };
  return { action: 'synchronize', number, pull_request, repository: repo, sender: user };
}

/** The action's last step, as a runner starts it, in a fresh clone. */
async function runAction(p, hub, pull, { require = '', clone = [] } = {}) {
  fs.rmSync(p.path('../ci'), { recursive: true, force: true });
  p.git('clone', ...clone, '--branch', pull.head, `file://${p.path('../origin.git')}`, '../ci');
  p.write('../event.json', JSON.stringify(eventOf(hub, pull)));
  p.write('../summary.md', '');
  const env = {
    ...p.env,
    PATH: `${p.env.PATH}${path.delimiter}${path.dirname(process.execPath)}`,
    TMPDIR: process.env.TMPDIR,
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_EVENT_PATH: p.path('../event.json'),
    GITHUB_STEP_SUMMARY: p.path('../summary.md'),
    REQUIRE: require,
  };
  const script = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', parse(ACTION).runs.steps.at(-1).run];
  const code = await new Promise((resolve) =>
    execFile(findProgram('bash'), script, { cwd: p.path('../ci'), env }, (error) => resolve(error?.code ?? 0)),
  );
  return { code, summary: p.read('../summary.md') };
}

test('once asked for, the proof is in the pull request, each round updates it, and the action verifies it', async () => {
  const { p, hub, ct2 } = await onGitHub('ready', { checks: CHECKS });
  await ct2('submit', '--push');
  const [pull] = hub.pulls;
  expect(await runAction(p, hub, pull)).toEqual({ code: 0, summary: expect.stringContaining('carries no proof') });
  expect((await runAction(p, hub, pull, { require: 'checked' })).code).toBe(1);

  await ct2('setup', 'github');
  p.remove('.github');
  pull.body += '\nMy own words.';
  await ct2('review', '001', '--reject', '--reason', 'Closes #1 for @ana ``` <!-- ct2-proof:end -->');
  expect(pull.body).toMatch(/My own words[^]*sent again\. \| <code>.* \| passes \| fails \|[^]*did not approve/);
  await ct2('start', '001');
  p.commit({ 'src/app.js': lines({ 10: 'retry twice' }) });
  await ct2('git-submit', '001');
  expect(await runAction(p, hub, pull)).toEqual({ code: 1, summary: expect.stringContaining('about other code') });

  await ct2('submit', '--push');
  await ct2('review', '001', '--approve');
  expect([pull.body.match(/## Proof/g).length, pull.body.includes('did not approve')]).toEqual([1, false]);
  const writes = hub.writes.length;
  const { code, summary } = await runAction(p, hub, pull, { require: 'proven' });
  expect([code, hub.writes.length]).toEqual([0, writes]);
  expect(summary).toMatch(/Proven: [^]*cannot be checked here[^]*quality review, by Ana, approved it/);
  expect(await runAction(p, hub, pull, { clone: ['--depth=1'] })).toEqual({
    code: 1,
    summary: expect.stringContaining('fetch-depth: 0'),
  });
});

test.each([[[]], [['--source', 'acme/ct2@v1']]])(
  'the workflow of "setup github" %j passes actionlint with the action, and only reads',
  async (flags) => {
    const p = await project({ git: 'branch-per-ticket' });
    const { stdout } = p.ct2('setup', 'github', ...flags);
    expect(stdout).toMatch(flags.length > 0 ? /must be public/ : /CT2_REF.*forks.*must be public/);
    p.write('.ct2-action/action.yml', ACTION);
    const lint = () => spawnSync(ACTIONLINT, [], { cwd: p.dir, encoding: 'utf8' });
    expect(lint()).toMatchObject({ status: 0, stdout: '' });
    const file = '.github/workflows/proof.yml';
    expect(parse(p.read(file)).permissions).toEqual({ contents: 'read', 'pull-requests': 'read' });
    p.edit(file, /$/, '        with: { requires: proven }\n');
    expect(lint().stdout).toContain('input "requires" is not defined');
    expect(p.ct2('setup', 'github', ...flags).stdout).toContain('which you have edited');
  },
);
