import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { ClaimLog } from '../../../src/ledger/reader/claim-log';
import { ok } from '../../support/day.mjs';
import { projectAt } from '../../support/scratch-project.mjs';
import { draftText } from '../../support/ticket-text.mjs';

const CACHE = '.ct2/.cache';
const CLAIMS = '.ct2/evidence/claims.jsonl';

const p = await projectAt('in-progress');
/** Nothing is remembered of a file until it is two seconds old. */
const later = () => p.at(Date.now() + 3_000);
const listed = (clock = later()) => ok(clock, 'status', '--json').json;

function listedAfresh() {
  p.rename(CACHE, '../aside');
  const fresh = listed();
  fs.rmSync(p.path(CACHE), { recursive: true, force: true });
  p.rename('../aside', CACHE);
  return fresh;
}

beforeAll(() => {
  for (let id = 100; id < 350; id++) p.write(`.ct2/draft/${id}-a.md`, draftText({ id: `${id}`, title: `Title ${id}` }));
});

test('a large folder is remembered, and what is remembered is used', () => {
  listed();
  p.edit(`${CACHE}/draft.json`, 'Title 100', 'Remembered');
  expect(listed().tickets[0].title).toBe('Remembered');
  p.remove(CACHE);
  expect(listed().tickets[0].title).toBe('Title 100');
});

test('no change hides behind it, however new or old', () => {
  const { atime, mtime } = fs.statSync(p.path('.ct2/draft/101-a.md'));
  p.edit('.ct2/draft/101-a.md', 'Title 101', 'Other 101');
  fs.utimesSync(p.path('.ct2/draft/101-a.md'), atime, mtime);
  p.remove('.ct2/draft/102-a.md');
  p.rename('.ct2/draft/103-a.md', '.ct2/draft/104-twin.md');
  p.write('.ct2/draft/105-a.md', '');
  expect(listed(p)).toEqual(listedAfresh());
  expect(listed()).toEqual(listedAfresh());
  expect(listed().tickets[1].title).toBe('Other 101');

  p.write('.ct2/draft/900-by-hand.md', draftText({ id: '900' }));
  expect(ok(p, 'new', 'Next', '--json').json.id).toBe('901');
});

test.each([
  ['cut short', (text) => text.slice(0, text.length / 2)],
  ['of another release', (text) => text.replace(/^ct2 .*/, 'ct2 0.0.0').replaceAll('Title', 'Stale')],
  ['of another shape', (text) => text.replace('"digests":[', '"digests":[null,5,')],
  ['not JSON', (text) => text.replace('{', '')],
])('a cache that is %s is passed over', (_, spoil) => {
  const expected = listedAfresh();
  for (const name of p.list(CACHE)) p.write(`${CACHE}/${name}`, spoil(p.read(`${CACHE}/${name}`)));
  expect(listed()).toEqual(expected);
});

test('a long claims.jsonl loses no claim, as the file grows or is replaced', () => {
  ok(p, 'evidence', 'command', '--ticket=001', '--command=true', '--exit-code=0', '--summary=Tried');
  const own = p.read(CLAIMS);
  const others = (count) => own.replaceAll('001', '777').repeat(count);
  const found = () => {
    ok(p, 'show', '001');
    return new ClaimLog(p.dir).of('001').length;
  };
  p.write(CLAIMS, own + others(3000) + own + others(3000));
  expect(found()).toBe(2);
  fs.appendFileSync(p.path(CLAIMS), own + others(3000) + own);
  expect(found()).toBe(4);
  p.write(CLAIMS, `\n${others(4000)}${own}${others(6000)}`);
  expect(found()).toBe(1);
  p.write(CLAIMS, `\n${own}${others(10_000)}`);
  expect(found()).toBe(1);
});
