import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { withLedgerLock } from '../../../src/ledger/store/lock';
import { verify } from '../../../src/workflow/health/verify';
import { pickup } from '../../../src/workflow/moves/pickup';
import { reconcile } from '../../../src/workflow/moves/reconcile';
import { revise } from '../../../src/workflow/moves/revise';
import { seal } from '../../../src/workflow/moves/seal';
import { submit } from '../../../src/workflow/moves/submit';
import { projectAt } from '../../support/scratch-project.mjs';

const PRELOAD = path.join(import.meta.dirname, '../../support/fault-preload.cjs');

const MOVES = [
  { args: ['seal', '001'], stage: 'draft', to: 'backlog', again: (ledger) => seal(ledger, '001') },
  { args: ['pickup'], stage: 'rejected', to: 'in-progress', again: pickup },
  {
    args: ['review-enter', '001'],
    stage: 'ready',
    checks: [[1, 'true']],
    to: 'in-review',
    again: (ledger) => submit(ledger, '001'),
  },
  {
    args: ['reconcile', '001', '0'],
    stage: 'in-review',
    prepare: (p) => [p.set('max_review_rounds', 1), p.reviews('approved', 'rejected')],
    to: 'escalated',
    again: (ledger) => reconcile(ledger, '001', 0),
  },
  {
    args: ['revise', '--from=rejected', '001'],
    stage: 'rejected',
    to: 'draft',
    again: (ledger) => revise(ledger, '001', 'rejected'),
  },
];

const timeless = (text) => text.replace(/\d{4}-?\d\d-?\d\dT[\d:]+Z(-\d+-[0-9a-f]{8})?/g, 'TIME');

/** The ledger without what differs between two runs: times, generated names, and checks that ran twice. */
const essence = (p) =>
  Object.entries(p.contents('.ct2'))
    .filter(([name, text]) => text !== null && !/^(\.tmp|logs|evidence\/(commands|claims))/.test(name))
    .map(([name, text]) => timeless(`${name}\n${text}`))
    .sort();

describe.each(MOVES)('$args.0', ({ args, stage, checks, prepare, to, again }) => {
  test.concurrent.each([
    ['is killed', 'kill', 'SIGKILL'],
    ['finds the disk full', 'full', undefined],
  ])(
    'loses nothing when it %s at any file operation',
    async (_, mode, signal) => {
      const start = await projectAt(stage, { checks });
      prepare?.(start);
      const undisturbed = start.copy();
      expect(undisturbed.ct2(...args).code).toBe(0);
      const [before, after] = [start, undisturbed].map((p) => ({ ticket: timeless(p.ticket()), all: essence(p) }));

      const endings = new Set();
      for (let at = 1; ; at++) {
        const p = start.copy();
        const where = `after operation ${at}`;
        const run = await p.withEnv({ NODE_OPTIONS: `--require "${PRELOAD}"`, FAULT: `${mode}:${at}` }).start(...args);
        if (!run.stderr.includes('fault at')) break;
        if (signal) expect(run.code, where).toBe(signal);
        else expect([run.code > 0, run.stderr], where).toEqual([true, expect.stringContaining('The disk is full')]);
        expect([before.ticket, after.ticket], where).toContain(timeless(p.ticket()));

        // Every command that writes starts like this.
        await withLedgerLock(p.ledger, () => undefined);
        const finished = p.stateOf() === to;
        endings.add(finished ? 'finished' : 'undone');
        expect(timeless(p.ticket()), where).toBe(finished ? after.ticket : before.ticket);
        const { invariants } = await verify(p.ledger, {});
        expect(
          invariants.flatMap(({ problems }) => problems),
          where,
        ).toEqual([]);

        if (!finished) await again(p.ledger);
        expect(essence(p), where).toEqual(after.all);
        expect(p.list('.ct2/.tmp'), where).toEqual([]);
      }
      expect([...endings]).toEqual(['undone', 'finished']);
    },
    600_000,
  );
});
