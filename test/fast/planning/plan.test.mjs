import { expect, test } from 'vitest';
import { answerOf, planFromAnswer, planOf } from '../../../src/features/canvas/plan';
import { openItemsOf, overridesOf, tokenOf } from '../../../src/features/canvas/token';
import { layOut } from '../../../webview/ui/graph-layout';
import { canvasSpec } from '../../support/canvas-spec.mjs';

const { canvas } = canvasSpec();
function edited(change) {
  const plan = structuredClone(planOf(canvas));
  change(plan);
  return plan;
}

test.for([
  [() => undefined, []],
  [(plan) => (plan.scope[1].state = 'in'), ['Scope: "XLSX" hold → in']],
  [(plan) => (plan.scope[0].label = 'TSV'), ['Scope: renamed "CSV" to "TSV"']],
  [(plan) => plan.scope.pop(), ['Scope: deleted "PDF invoices"']],
  [(plan) => (plan.priority = 'high'), ['Priority: medium → high']],
  [(plan) => (plan.criteria[1].accepted = false), ['AC: dropped "The button starts a download."']],
  [(plan) => (plan.criteria[0].check = 'true'), ['AC: changed the check of "The first row names the columns."']],
  [(plan) => plan.tickets[0].files.push('README.md'), ['Tickets: changed, now 2']],
  [
    (plan) => Object.assign(plan, { interpretation: 'needs-fix', correction: 'A year.', note: ' Soon ' }),
    ['Interpretation: A year.', 'Note: Soon'],
  ],
])('edit %# is reported as an override', ([change, overrides]) => {
  expect(overridesOf(planOf(canvas), edited(change))).toEqual(overrides);
});

test('open items are the unmarked reading, what is on hold, and kept criteria that are vague', () => {
  const plan = edited(({ criteria }) =>
    criteria.forEach((criterion, index) => Object.assign(criterion, { flagged: true, accepted: index === 0 })),
  );
  expect(openItemsOf(plan).map(({ panel }) => panel)).toEqual(['interpretation', 'scope', 'criteria']);
});

test('an answer reads back as it was given, and repeated scope labels stay apart', () => {
  const answer = answerOf(edited((plan) => (plan.scope[2].label = 'CSV')));
  expect(answer.scope).toEqual({ CSV: 'in', XLSX: 'hold', 'CSV (2)': 'out' });
  expect(answerOf(planFromAnswer(canvas, JSON.parse(JSON.stringify(answer))))).toEqual(answer);
});

test("a partial or garbled answer, or one in the canvas's shape, leaves the rest as proposed", () => {
  const plan = planFromAnswer(canvas, { priority: 'low', tickets: 5, scope: [{ label: 'Only this', state: 'out' }] });
  expect(plan).toMatchObject({
    priority: 'low',
    tickets: planOf(canvas).tickets,
    scope: [{ label: 'Only this', state: 'out' }],
  });
});

test('a token holds no apostrophe for a shell to trip on', () => {
  const token = tokenOf(
    { canvas },
    edited((plan) => (plan.note = "It's Ana's")),
  );
  expect(token).not.toContain("'");
  expect(JSON.parse(token.replace('CT2-DECISION ', '')).answer.note).toBe("It's Ana's");
});

test('the graph puts each ticket after what it waits for, and survives a cycle', () => {
  const columns = (graph) =>
    Object.fromEntries(
      layOut(Object.entries(graph).map(([key, dependsOn]) => ({ key, dependsOn }))).map(({ key, column }) => [
        key,
        column,
      ]),
    );
  expect(columns({ a: ['012'], b: [], c: ['a', 'b'] })).toEqual({ '012': 0, a: 1, b: 0, c: 2 });
  expect(Object.keys(columns({ a: ['b'], b: ['a'] }))).toEqual(['a', 'b']);
});
