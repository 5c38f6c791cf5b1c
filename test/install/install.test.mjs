// Installs the command as a user would, outside the checkout, and takes a ticket to landed with it. It runs on any system.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/support/paths.mjs';
import { npm, run } from '../../scripts/support/programs.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { GREET_FIXED, greeter } from '../e2e/support.mjs';

const QUIET = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];
const GENERATED = ['.git', '.vscode-test', 'dist', 'node_modules', 'test-results'];
const scratch = makeScratchFolder('install');
afterAll(() => removeFolder(scratch), 120_000);

/** The working files as a repository of their own, so that nothing is built in the checkout. */
function copySource(name) {
  const filter = (file) => !GENERATED.includes(path.relative(ROOT, file));
  fs.cpSync(ROOT, path.join(scratch, name), { recursive: true, filter });
  return greeter(scratch, name).root;
}

function install(name, spec) {
  const prefix = path.join(scratch, name);
  npm(['install', '--prefix', prefix, ...QUIET, spec], { cwd: scratch, stdio: 'pipe' });
  return path.join(prefix, 'node_modules');
}

function takeTicketToLanded(modules, name) {
  const project = greeter(scratch, name);
  const launch = (launcher, ...args) =>
    run(path.join(modules, '.bin', launcher + (process.platform === 'win32' ? '.cmd' : '')), args, {
      cwd: project.root,
      stdio: 'pipe',
    });
  const ct2 = (...args) => launch('ct2', ...args);
  project.write('check.js', "require('node:assert').equal(require('./greet.js')('Ana'), 'Hello, Ana');\n");
  project.commit('Add a check');
  project.git('config', 'user.name', 'Test User');
  project.git('config', 'user.email', 'test@example.com');
  ct2('init');
  ct2(
    ...['new', 'Greet by name', '--requirement', 'Greet people by name.', '--constraint', 'Use no dependency.'],
    ...['--context', 'Visitors find the bare hello cold.', '--file', 'greet.js'],
    ...[
      '--criterion',
      'The greeting holds the name.',
      '--check',
      'node check.js',
      '--criterion',
      'It sounds friendly to a visitor.',
    ],
  );
  launch('ct2-seal', '001');
  ct2('start', '001');
  project.write('greet.js', GREET_FIXED);
  ct2('submit', '--yes');
  ct2('review', '001', '--as', 'both', '--approve');
  ct2('land', '001');
  expect(JSON.parse(ct2('show', '001', '--json'))).toMatchObject({ landing: 'landed', assurance: { level: 'proven' } });
  expect(fs.existsSync(path.join(modules, 'ct2/dist/acp.js'))).toBe(true);
  // These two load bundles of their own.
  expect(ct2('helm-canvas', 'start', 'Greet in French')).toContain('.html');
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: hello })}\n`;
  expect(
    run(process.execPath, [path.join(modules, 'ct2/dist/bin/ct2'), 'mcp'], { cwd: project.root, stdio: 'pipe', input }),
  ).toContain('serverInfo');
}

test('from a packed tarball, which needs no other package', () => {
  const source = copySource('to-pack');
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(source, 'node_modules'), 'junction');
  const tarball = npm(['pack', '--silent'], { cwd: source, stdio: 'pipe' }).trim().split('\n').at(-1);
  const modules = install('from-tarball', path.join(source, tarball));
  expect(fs.readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['ct2']);
  expect(fs.readFileSync(path.join(modules, 'ct2/dist/THIRD-PARTY-LICENSES.txt'), 'utf8')).toMatch(
    /^commander .*\(MIT\)$/m,
  );
  takeTicketToLanded(modules, 'first');
});

test('from a git URL', () => {
  takeTicketToLanded(install('from-git', `git+${pathToFileURL(copySource('to-clone')).href}`), 'second');
});
