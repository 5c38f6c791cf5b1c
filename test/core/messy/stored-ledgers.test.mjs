import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../../package.json';
import { ok } from '../../support/day.mjs';
import { Project } from '../../support/scratch-project.mjs';
import { LEDGERS, unpackLedger } from '../../support/stored-ledger.mjs';
import { reviewText } from '../../support/ticket-text.mjs';

const RELEASES = fs.readdirSync(LEDGERS);

const YEAR_MS = 365 * 24 * 60 * 60_000;

/** Work under way nears its time limits, so a ledger reads as it did only at the moment of its last write. */
function lastWriteIn(p) {
  const stats = Object.keys(p.contents('.ct2')).map((name) => fs.statSync(p.path(`.ct2/${name}`)));
  return Math.max(...stats.filter((each) => each.isFile()).map(({ mtimeMs }) => mtimeMs));
}

test('this release has its ledger. "node scripts/store-ledger.mjs" writes it', () => {
  expect(RELEASES).toContain(manifest.version);
});

describe.each(RELEASES)('the ledger of release %s', (release) => {
  function unpack() {
    const p = new Project();
    unpackLedger(release, p.dir);
    return p;
  }

  test('reads as it did, is sound, and is not changed by reading', () => {
    const p = unpack();
    const before = p.contents('.ct2');
    const readings = JSON.parse(fs.readFileSync(path.join(LEDGERS, release, 'readings.json'), 'utf8'));
    expect(readings.length).toBeGreaterThan(10);
    const stored = lastWriteIn(p);
    // A ticket that was finished with no trials reads as checked.
    for (const mark of release === '0.1.0' ? readings.flatMap(({ json }) => json.marks ?? []) : [])
      if (mark.label === 'Proven') Object.assign(mark, { label: 'Checked', tone: 'neutral' });
    for (const { args, json } of readings)
      expect(ok(p.at(stored), ...args, '--json').json, args.join(' ')).toMatchObject(json);

    const later = p.at(stored + YEAR_MS);
    expect(ok(later, 'needs-you', '--json').json.needs).toContainEqual(
      expect.objectContaining({ kind: 'overdue', ticket: '005' }),
    );
    expect(ok(later, 'verify')).toMatchObject({ stdout: 'The .ct2 folder is sound.\n', stderr: '' });
    expect(p.contents('.ct2')).toEqual(before);
  });

  test('lets each piece of unfinished work go on', () => {
    const p = unpack();
    p.write('../review.md', reviewText('cx', 'approved', { id: '005' }));
    ok(p, 'sidecar-publish', '../review.md', '005-cx-r0.md');
    ok(p, 'reconcile', '005', '0');
    ok(p, 'resume', '003');
    ok(p, 'drop', '009', '--undo');
    expect(['005', '003', '009'].map((id) => p.stateOf(id))).toEqual(['done', 'rejected', 'backlog']);

    ok(p, 'put-back', '007');
    ok(p, 'pickup', '--ticket', '006');
    ok(p, 'git-start', '006');
    expect(p.read('src/settle.js')).toContain('// Small debts come next.');

    for (const { id, kind, nonce } of ok(p, 'decision', 'list', '--json').json.decisions) {
      if (kind === 'plan-canvas') ok(p, 'helm-canvas', 'recover', JSON.stringify({ decision: id, nonce, answer: {} }));
      else ok(p, 'decision', 'answer', id, '--choice=yes');
    }
    expect([p.list('.ct2/decisions/pending'), p.list('.ct2/decisions/answered').length]).toEqual([[], 4]);
    expect(ok(p, 'new', 'Next', '--json').json.id).toBe('013');
    ok(p, 'verify');
  });

  test('comes back from the copy that that release kept in the git folder', () => {
    const p = unpack();
    const { json } = ok(p, 'status', '--json');
    p.remove('.ct2');
    ok(p, 'restore');
    expect(ok(p, 'status', '--json').json.tickets).toEqual(json.tickets);
  });

  test('names no folder of the machine that wrote it', () => {
    const naming = ([, bytes]) => /\/(home|Users|root|tmp|var\/folders)\/|ct2-stored-ledger/.test(bytes ?? '');
    expect(
      Object.entries(unpack().contents())
        .filter(naming)
        .map(([name]) => name),
    ).toEqual([]);
  });
});
