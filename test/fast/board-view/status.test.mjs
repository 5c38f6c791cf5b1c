import { expect, test } from 'vitest';
import { nextStepOf, statusOf } from '../../../src/features/board/status';
import { card, problem } from './support.mjs';

const MINUTE = 60_000;
const marked = (...marks) => ({
  marks: marks.map(([code, label, detail = '']) => ({ code, label, detail, tone: 'neutral' })),
});
const working = (more) => ({ agents: [{ role: 'forge', step: 'build', since: 0, ...more }] });
const clock = (minutes) => ({ clock: { since: (2 - minutes) * MINUTE, limitMinutes: 60 } });

test.each([
  ['draft', { blockers: [problem('Empty')] }, 'Still being written', 'Seal'],
  ['backlog', marked(['queued', 'Queued']), 'Queued', 'Stop'],
  ['backlog', { ...marked(['queued', 'Queued']), after: ['006'] }, 'Queued, after 006', 'Stop'],
  ['backlog', { after: ['006'], blockers: [problem('Waits')] }, 'after 006', 'Start'],
  ['backlog', marked(['failed', 'Run failed', 'No disk.\nMore']), 'Failed: No disk.', 'Retry'],
  ['in-progress', marked(['stopped', 'Stopped']), 'Stopped', 'Continue'],
  ['in-progress', marked(['waiting', '', 'Which script?']), 'Waiting for you: Which script?', 'Answer'],
  ['in-progress', { failing: 'Debts are kept.' }, '"Debts are kept" fails', 'Submit'],
  ['in-progress', working({ latest: 'Edited a.js' }), 'Edited a.js · 2 min', 'Stop'],
  ['in-progress', working({ isWaiting: true }), 'Waiting for your permission', 'Answer'],
  ['in-progress', clock(47), 'Being worked on', 'Submit'],
  ['in-progress', clock(50), '10 min left of 1 h', 'Submit'],
  ['in-progress', clock(61), 'Past its time limit of 1 h', 'Submit'],
  ['in-review', { round: 1, maxRounds: 3 }, 'Review 2 of 3. Needs both reviews', 'Review'],
  [
    'in-review',
    { blockers: [problem('AC2 has no passing check.')] },
    'Held: criterion 2 has no passing check.',
    'Request Changes',
  ],
  ['done', marked(['regressed', 'AC1 regressed'], ['level', 'Proven']), 'Regressed', undefined],
  ['done', { ...marked(['level', 'Checked']), branch: 'b', landing: 'not-landed' }, 'Checked, not landed', undefined],
])('a card in %s with %j says one thing', (state, more, text, step) => {
  const shown = card('001', state, more);
  expect([statusOf(shown, 2 * MINUTE).text, nextStepOf(shown)?.label]).toEqual([text, step]);
});
