import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { seal } from '../../../src/core/lifecycle/seal';
import { withLedgerLock } from '../../../src/ledger/store/lock';
import { tryLock } from '../../../src/ledger/store/lock-file';
import { deadPid, LONG_AGO, project, projectAt } from '../../support/scratch-project.mjs';

const LOCK = '.ct2/.meta/lifecycle.lock';

function ioError() {
  throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO' });
}

test.each([
  ['a running process', () => `pid: ${process.pid}\n`, 0, false],
  ['a running process, ten minutes ago', () => `pid: ${process.pid}\n`, 601, true],
  ['a dead process', () => `pid: ${deadPid()}\n`, 0, true],
  ['a process that has yet to write its pid', () => '', -60, false],
  ['a process that never wrote its pid', () => '', 60, true],
  ['nobody that it names', () => 'rubbish', 0, true],
])('a lock taken by %s', async (_, content, ageSeconds, free) => {
  const p = await project();
  p.write(LOCK, content());
  const time = Date.now() / 1000 - ageSeconds;
  fs.utimesSync(p.path(LOCK), time, time);
  expect(tryLock(p.ledger, LOCK) !== undefined).toBe(free);
});

test('locks hold what the reference reads, and only their owner releases them', async () => {
  const p = await project();
  tryLock(p.ledger, '.ct2/.meta/001-r0-reconcile.lock');
  expect(p.read('.ct2/.meta/001-r0-reconcile.lock')).toBe(`${process.pid}\n`);

  const lock = tryLock(p.ledger, LOCK);
  expect(p.read(LOCK)).toMatch(new RegExp(`^pid: ${process.pid}\ntimestamp: `));
  p.write(LOCK, 'pid: 1\n');
  lock.release();
  expect(p.read(LOCK)).toBe('pid: 1\n');
});

test.each([
  ['ready', '001-duration-check', ['review-enter', '001'], 'in-review'],
  ['ready', '001-duration-check', ['duration-check'], 'backlog'],
  ['in-review', '001-r0-reconcile', ['review-watchdog'], 'escalated'],
  ['in-review', '001-review-watchdog', ['send-back', '001', '--reason=Stuck'], 'rejected'],
])('a ticket that is %s stays while %s is held, and moves once that is dead: %j', async (stage, name, args, to) => {
  const p = await projectAt(stage);
  const before = p.fileOf();
  p.write(`.ct2/.meta/001.${stage === 'ready' ? 'started' : 'in-review'}`, LONG_AGO);
  p.write(`.ct2/.meta/${name}.lock`, `pid: ${process.pid}\n`);
  expect(p.ct2(...args).stderr).toContain(`${name}.lock`);
  expect(p.fileOf()).toBe(before);

  p.write(`.ct2/.meta/${name}.lock`, `pid: ${deadPid()}\n`);
  expect(p.ct2(...args).code).toBe(0);
  expect(p.stateOf()).toBe(to);
});

test('a lock that cannot be removed for a while is released once it can be', async () => {
  const p = await project();
  const lock = tryLock(p.ledger, LOCK);
  const failing = vi.spyOn(fs, 'rmSync').mockImplementation(ioError);
  lock.release();
  failing.mockRestore();
  expect(p.exists(LOCK)).toBe(true);
  await expect.poll(() => p.exists(LOCK), { timeout: 20_000 }).toBe(false);
});

test('a move that was cut short is kept while its ticket cannot be read', async () => {
  const p = await projectAt('draft');
  const { renameSync, openSync } = fs;
  const moving = vi.spyOn(fs, 'renameSync');
  moving.mockImplementation((from, to) => (to.includes('backlog') ? ioError() : renameSync(from, to)));
  await expect(seal(p.ledger, '001')).rejects.toThrow('could not be moved');
  moving.mockRestore();

  const reading = vi.spyOn(fs, 'openSync');
  reading.mockImplementation((file, ...rest) => (file.endsWith('-ticket.md') ? ioError() : openSync(file, ...rest)));
  const attempt = await withLedgerLock(p.ledger, () => {}).catch((error) => error);
  reading.mockRestore();
  expect(attempt).toMatchObject({ code: 'unreadable' });
  await withLedgerLock(p.ledger, () => {});
  expect(p.stateOf()).toBe('backlog');
});
