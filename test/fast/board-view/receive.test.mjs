import { describe, expect, test } from 'vitest';
import { EVERYTHING } from '../../../webview/board/model/query';
import { receive } from '../../../webview/board/model/receive';
import { boardOf, card, HEADER, idsByLane, problem } from './support.mjs';

const [first, second, third] = ['003', '002', '001'].map((id) => card(id, 'draft'));
const sealed = card('002', 'backlog');
const patch = (cards, removed = []) => ({ kind: 'patch', cards, removed });
const SEAL = patch([sealed], [second.path]);

const board = (saved) => ({ ...boardOf([first, second, third], saved), selected: second });

describe('a patch', () => {
  test('is filtered like the cards before it', () => {
    const state = receive(
      board({ query: { text: '002' } }),
      patch([sealed, card('009', 'done')], [second.path]),
      false,
    );
    expect(idsByLane(state.shown)).toEqual({ backlog: ['002'] });
    expect(idsByLane(state.lanes)).toEqual({ draft: ['003', '001'], backlog: ['002'], done: ['009'] });
  });

  test('that edits the selected card scrolls nowhere and says nothing', () => {
    const edited = { ...second, title: 'Renamed' };
    const state = receive(board(), patch([edited]), true);
    expect(state.selected).toBe(edited);
    expect(state.spotlight).toBeUndefined();
    expect(state.announcement.text).toBe('');
  });

  test('that moves the focused card takes focus along, into a collapsed lane too', () => {
    const state = receive(board({ collapsed: ['backlog', 'done'] }), SEAL, true);
    expect(state).toMatchObject({ selected: sealed, spotlight: { focus: true }, preferences: { collapsed: ['done'] } });
    expect(state.announcement.text).toBe('002 moved to Backlog.');
  });

  test('leaves focus, scroll and lanes alone while the user is elsewhere', () => {
    const before = board({ collapsed: ['backlog'] });
    const state = receive(before, SEAL, false);
    expect(state.selected).toBe(sealed);
    expect(state.spotlight).toBeUndefined();
    expect(state.preferences).toBe(before.preferences);
  });

  test('that deletes the focused card gives focus to the next', () => {
    expect(receive(board(), patch([], [second.path]), true)).toMatchObject({
      selected: third,
      spotlight: { focus: true },
    });
  });

  test('that moves many cards is announced once', () => {
    const state = receive(board(), patch([sealed, card('001', 'backlog')], [second.path, third.path]), false);
    expect(state.announcement).toEqual({ text: '2 tickets moved.', serial: 1 });
  });
});

describe('a reset', () => {
  test('of the same project keeps the selection', () => {
    const reread = { ...second };
    const state = receive(board(), { kind: 'reset', header: HEADER, cards: [reread] }, false);
    expect(idsByLane(state.lanes)).toEqual({ draft: ['002'] });
    expect(state.selected).toBe(reread);
  });

  test('to another project drops it', () => {
    const header = { ...HEADER, project: 'api' };
    expect(receive(board(), { kind: 'reset', header, cards: [{ ...second }] }, true).selected).toBeUndefined();
  });
});

describe('a refusal', () => {
  const refuse = (state) =>
    receive(state, { kind: 'refused', id: '002', message: 'No.', problems: [problem('Empty')] }, true);

  test('leaves the card in place', () => {
    const before = board();
    const state = refuse(before);
    expect(state.lanes).toBe(before.lanes);
    expect(state.refusal).toMatchObject({ card: second, message: 'No.', problems: [problem('Empty')] });
  });

  test('of a shared id points at the file that the user acted on', () => {
    const twin = card('002', 'backlog', { name: '002-twin' });
    expect(refuse({ ...boardOf([second, twin]), selected: twin }).refusal.card).toBe(twin);
  });

  test('stays while the ticket is being fixed', () => {
    const settled = receive(refuse(board()), { kind: 'busy', moves: {} }, true);
    expect(receive(settled, patch([{ ...second }]), true).refusal.message).toBe('No.');
  });

  test('goes once the ticket moves or is tried again', () => {
    expect(receive(refuse(board()), SEAL, true).refusal).toBeUndefined();
    expect(receive(refuse(board()), { kind: 'busy', moves: { '002': 'seal' } }, true).refusal).toBeUndefined();
  });
});

describe('a reveal', () => {
  test('clears a search only if it hides the card', () => {
    const reveal = (text) => receive(board({ query: { text } }), { kind: 'reveal', id: '001' }, false);
    expect(reveal('003')).toMatchObject({
      selected: third,
      spotlight: { focus: false },
      preferences: { query: EVERYTHING },
    });
    expect(reveal('001').preferences.query.text).toBe('001');
  });

  test('waits for a card that has not been read yet', () => {
    const waiting = receive(board(), { kind: 'reveal', id: '009' }, true);
    expect(waiting.selected).toBe(second);
    const state = receive(waiting, patch([card('009', 'done')]), true);
    expect(state).toMatchObject({ selected: { id: '009' }, spotlight: { focus: true }, awaited: undefined });
  });
});

describe('the answer to quick-add', () => {
  const answer = (text, error) =>
    receive({ ...board({ query: { text } }), creating: 'Fix tax' }, { kind: 'created', error }, false);

  test.each([
    ['Fix tax', ''],
    ['Fix taxNext one', 'Next one'],
    ['Something else', 'Something else'],
  ])('turns %j in the box into %j', (typed, left) => {
    expect(answer(typed)).toMatchObject({ creating: undefined, preferences: { query: { text: left } } });
  });

  test('keeps the title after an error', () => {
    expect(answer('Fix tax', 'The disk is full.')).toMatchObject({
      creating: undefined,
      createError: 'The disk is full.',
      preferences: { query: { text: 'Fix tax' } },
    });
  });
});
