import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { branchOf, ok, refused, repository, withFilters, workingState } from '../../support/day.mjs';

const keptIn = (p, { stderr }) => p.from(/is kept in (\S+)/.exec(stderr)[1]);
const filesOf = (p) => Object.keys(p.contents()).filter((name) => !fs.statSync(p.path(name)).isDirectory());

test('put-back refuses where an ignored folder stands for a tracked link, and an ignored file for a folder', async () => {
  const p = await repository();
  fs.symlinkSync('/srv/shared', p.path('data'));
  p.commit({ '.gitignore': 'data/\n', 'logs/.keep': '' });
  await p.add('in-progress');
  fs.appendFileSync(p.path('.git/info/exclude'), '/logs\n');
  for (const name of ['data', 'logs']) p.remove(name);
  p.write('data/db.sqlite', 'precious');
  p.write('logs', 'precious too');
  refused(p, /would overwrite data\/db.sqlite, logs,/, 'put-back', '001');
  expect([p.read('data/db.sqlite'), p.read('logs')]).toEqual(['precious', 'precious too']);
});

test.each(['worktree 001', 'git-cleanup 001', 'pickup --ticket 002 --switch'])(
  '%s leaves alone an ignored file that the base tracks',
  async (line) => {
    const p = await repository();
    p.commit({ 'config.local': 'sample' });
    await p.add('backlog', { id: '002', title: 'Other' });
    await p.add('in-progress');
    p.git('rm', '--cached', 'config.local');
    p.commit({ '.gitignore': 'config.local\n', 'config.local': 'mine' });
    expect(p.ct2(...line.split(' ')).stderr).toContain('would overwrite config.local');
    expect([p.read('config.local'), branchOf(p)]).toEqual(['mine', 'feat/retry-uploads']);
  },
);

test('a change of branch keeps what a filter hid from git, and keeps a secret ignored', async () => {
  const p = await withFilters();
  await p.add('backlog', { id: '002', title: 'Other' });
  await p.add('in-progress');
  p.commit({ 'book.nb': 'new cell\nOUTPUT of three hours\n', '.gitignore': 'token\n', token: 'secret' });
  const result = ok(p, 'pickup', '--ticket', '002', '--switch');
  expect([p.read('book.nb'), keptIn(p, result).contents(), p.git('status', '--porcelain')]).toEqual([
    'cell\n',
    { 'book.nb': 'new cell\nOUTPUT of three hours\n' },
    '',
  ]);
});

test('nothing is saved where git writes the same line endings again', async () => {
  const p = await repository();
  p.git('config', 'core.autocrlf', 'true');
  await p.add('backlog', { id: '002', title: 'Other' });
  await p.add('in-progress');
  p.commit({ 'src/app.js': 'a\r\nb\r\n' });
  expect(ok(p, 'pickup', '--ticket', '002', '--switch').stderr).not.toContain('warning');
  expect(p.exists('.git/ct2/saved')).toBe(false);
});

describe('parking', () => {
  test('returns what filters strip, line endings, modes and git add -N', async () => {
    const p = await (await withFilters()).add('in-progress');
    p.write('book.nb', 'cell\nOUTPUT and no other change\n');
    p.write('data.csv', 'a,b\r\n');
    p.write('keys/deploy', 'key');
    fs.chmodSync(p.path('keys/deploy'), 0o600);
    fs.chmodSync(p.path('keys'), 0o700);
    p.git('add', '-N', 'data.csv');
    const before = workingState(p);
    ok(p, 'put-back', '001');
    expect([p.git('status', '--porcelain'), p.read('book.nb')]).toEqual(['', 'cell\n']);
    expect(ok(p, 'pickup').stderr).not.toContain('warning');
    expect([workingState(p), fs.statSync(p.path('keys')).mode & 0o777]).toEqual([before, 0o700]);
    expect(p.list('.git/ct2/parked')).toEqual([]);
  });

  test('keeps the old bytes of a file that was merged with newer code', async () => {
    const p = await withFilters();
    p.commit({ 'book.nb': '1\n2\n3\n4\n5\n' });
    await p.add('in-progress');
    p.write('book.nb', 'one\nOUTPUT\n2\n3\n4\n5\n');
    ok(p, 'put-back', '001');
    p.commit({ 'book.nb': '1\n2\n3\n4\nfive\n' });
    const kept = keptIn(p, ok(p, 'pickup'));
    expect([p.read('book.nb'), kept.read('book.nb')]).toEqual(['one\n2\n3\n4\nfive\n', 'one\nOUTPUT\n2\n3\n4\n5\n']);
  });

  test('that is killed once the files have changed leaves a secret ignored', async () => {
    const p = await (await repository()).add('in-progress');
    p.write('.gitignore', 'secrets.json\n');
    p.write('secrets.json', 'token');
    const shim = `#!/bin/sh\nPATH='${process.env.PATH}' git "$@"; code=$?\ncase "$*" in *" -u "*) kill -9 $PPID;; esac\nexit $code\n`;
    p.write('../shim/git', shim);
    fs.chmodSync(p.path('../shim/git'), 0o755);
    expect(p.withEnv({ PATH: `${p.path('../shim')}:${process.env.PATH}` }).ct2('put-back', '001').code).toBe('SIGKILL');
    expect([p.read('.gitignore'), p.git('check-ignore', 'secrets.json')]).toEqual(['node_modules/\n', 'secrets.json']);
    ok(p, 'put-back', '001');
    expect(p.git('rev-list', '--all', '--objects')).not.toContain('secrets.json');
  });
});

describe('removing a worktree', () => {
  test('keeps what is new or changed there, and says where', async () => {
    const p = await repository();
    p.commit({ '.gitignore': 'node_modules/\ndist/\n.env*\nprivate/\n', 'README.md': 'Hello\n' });
    p.write('.env.shared', 'same');
    await p.add('backlog', { id: '002', title: 'Other' });
    await p.add('done', { work: { 'src/new.js': '' } });
    const worktree = p.from(ok(p, 'worktree', '001', '--json').json.path);
    worktree.git('update-index', '--skip-worktree', 'README.md');
    const own = {
      '.env': 'SECRET=1',
      'README.md': 'mine',
      'out/.env.local': 'deep',
      'private/vendor/contract': 'signed',
    };
    for (const [file, text] of Object.entries({
      ...own,
      '.env.shared': 'same',
      'node_modules/a/b': '',
      'dist/c': '',
      'private/node_modules/d': '',
    }))
      worktree.write(file, text);
    p.git('merge', 'feat/retry-uploads');

    const kept = keptIn(p, ok(p, 'pickup', '--start'));
    expect([p.exists(worktree.dir), filesOf(kept).sort()]).toEqual([false, Object.keys(own)]);
    expect(kept.contents()).toMatchObject(own);
  });

  test.each([false, true])(
    'spares one that the user made at the usual path (after one of ours: %s)',
    async (hadOurs) => {
      const p = await (await repository()).add('in-progress');
      const usual = '../project.worktrees/001-ticket';
      p.git('switch', 'main');
      if (hadOurs) p.git('worktree', 'remove', ok(p, 'worktree', '001', '--json').json.path);
      p.git('worktree', 'add', usual, 'feat/retry-uploads');
      ok(p, 'worktree', '001');
      expect(ok(p, 'worktree', '001', '--remove').stdout).toContain('no longer uses');
      expect(p.exists(`${usual}/src/app.js`)).toBe(true);
    },
  );
});
