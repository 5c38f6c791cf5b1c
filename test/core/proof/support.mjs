import { ok } from '../../support/day.mjs';
import { project } from '../../support/scratch-project.mjs';

export const BROKEN = 'exports.add = (a, b) => 0;\nexports.sub = (a, b) => a - b;\n';
export const FIXED = BROKEN.replace('=> 0', '=> a + b');
export const HEAD =
  "const test = require('node:test'), assert = require('assert'), { add, sub } = require('../src/add');\n";
export const ADDS = "test('adds', () => assert.equal(add(1, 2), 3));\n";
export const SUBTRACTS = "test('subtracts', () => assert.equal(sub(3, 2), 1));\n";
export const manifest = (scripts) => JSON.stringify({ name: 'app', scripts });

/** A Node project whose `add` is wrong, with a test of `sub` alone. */
export const SUMS = {
  'src/add.js': BROKEN,
  'test/add.test.js': HEAD + SUBTRACTS,
  'package.json': manifest({ test: 'node --test' }),
  '.gitignore': 'build/\n__pycache__/\n',
};

export async function withCode(files = SUMS) {
  const p = await project({ git: 'branch-per-ticket' });
  p.commit(files);
  return p;
}

/** Takes a change to done by hand. A file that is null is deleted. */
export async function finish(p, check, change, id = '001') {
  await p.add('in-progress', { id, checks: [[1, check]], title: `Change ${id}` });
  for (const [file, text] of Object.entries(change)) (text === null ? p.remove : p.write).call(p, file, text);
  p.commit();
  p.write(`.ct2/plans/${id}-r0.md`, 'Lessons consulted: none\n');
  p.editTicket(/- \[ \]/g, '- [x]', id);
  ok(p, 'review-enter', id);
  p.reviews('approved', 'approved', { id });
  ok(p, 'reconcile', id, '0');
  return p;
}

/** The level, then the code of each doubt. */
export function verdictOn(p, id = '001') {
  const { level, doubts } = ok(p, 'show', id, '--json').json.assurance;
  return [level, ...doubts.map(({ code }) => code)].join(' ');
}
