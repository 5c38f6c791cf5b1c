/** Carries what is typed to the file, a field at a time, so that one which cannot be saved holds up no other. */

import type { FormField, TicketForm } from '../../../src/core/tickets/form';
import type { Edits, ToTicket } from '../../../src/extension/ticket/protocol';
import { panel, send, set, type Typed } from './store';

const PAUSE_MS = 300;

const timers = new Map<FormField, number>();
const entries = () => Object.entries(panel.get().typed) as [FormField, Typed][];
const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function editsOf(fields: [FormField, Typed][]): Edits {
  const of = (key: 'value' | 'seen') => Object.fromEntries(fields.map(([field, typed]) => [field, typed[key]]));
  return { change: of('value'), seen: of('seen'), isUnsealing: panel.get().isUnsealing };
}

const unsaved = () => entries().filter(([, { status }]) => status !== 'saved');

/** The host keeps what is not in the file yet, so that a reload loses nothing. It also keeps the tab open. */
export const keep = () => send({ kind: 'keep', edits: editsOf(unsaved()) });

function setTyped(field: FormField, typed: Typed | undefined): void {
  const others = entries().filter(([other]) => other !== field);
  set({ typed: Object.fromEntries(typed ? [...others, [field, typed]] : others) });
}

function save(field: FormField): void {
  window.clearTimeout(timers.get(field));
  const typed = panel.get().typed[field];
  if (typed?.status !== 'unsaved' || panel.get().isUnsealing) return;
  setTyped(field, { ...typed, status: 'saving' });
  send({ kind: 'save', edits: editsOf([[field, typed]]) });
}

export const saveAll = (): void => entries().forEach(([field]) => save(field));

export function type<Field extends FormField>(field: Field, value: TicketForm[Field]): void {
  const { typed, shown } = panel.get();
  const { seen = shown!.view.form[field], status, error } = typed[field] ?? {};
  const isHeld = status === 'saving' || status === 'conflict';
  setTyped(field, isHeld ? { value, seen, status, error, isAhead: true } : { value, seen, status: 'unsaved' });
  keep();
  window.clearTimeout(timers.get(field));
  timers.set(
    field,
    window.setTimeout(() => save(field), PAUSE_MS),
  );
}

export function onSaved({ field, form, error, isConflict }: Extract<ToTicket, { kind: 'saved' }>): void {
  const {
    typed: { [field]: typed },
    shown,
  } = panel.get();
  if (!typed || !shown) return;
  set({ shown: { ...shown, view: { ...shown.view, form } } });
  const status = isConflict ? 'conflict' : typed.isAhead ? 'unsaved' : error ? 'refused' : 'saved';
  setTyped(field, { value: typed.value, seen: error ? typed.seen : form[field], status, error });
  keep();
  save(field);
}

/** Saved text stays as it was typed, blank lines and all, until somebody else changes the field. */
export function followFile(form: TicketForm): void {
  for (const [field, { status, seen }] of entries())
    if (status === 'saved' && !isSame(seen, form[field])) setTyped(field, undefined);
}

export function resolveConflict(field: FormField, winner: 'mine' | 'theirs'): void {
  const { typed, shown } = panel.get();
  setTyped(
    field,
    winner === 'mine' ? { value: typed[field]!.value, seen: shown!.view.form[field], status: 'unsaved' } : undefined,
  );
  keep();
  save(field);
}

export function restore({ change, seen, isUnsealing = false }: Edits): void {
  const form = panel.get().shown?.view.form;
  const fields = (Object.keys(change) as FormField[]).filter((field) => !isSame(change[field], form?.[field]));
  set({
    isUnsealing,
    typed: Object.fromEntries(
      fields.map((field) => [field, { value: change[field], seen: seen[field], status: 'unsaved' }]),
    ),
  });
  keep();
  saveAll();
}

export function setUnsealing(isUnsealing: boolean): void {
  saveAll();
  set({ isUnsealing, typed: {}, hints: [], refusal: undefined });
  keep();
}

export function reseal(): void {
  const { form } = panel.get().shown!.view;
  const outdated = unsaved().filter(([field, { seen }]) => !isSame(seen, form[field]));
  for (const [field, typed] of outdated)
    setTyped(field, { ...typed, status: 'conflict', error: 'Somebody else has changed this meanwhile.' });
  if (outdated.length === 0) send({ kind: 'reseal', edits: editsOf(unsaved()) });
}

/** Resolves once nothing that was typed is still on its way to the file. False if something could not be saved. */
export function whenSaved(): Promise<boolean> {
  saveAll();
  return new Promise((resolve) => {
    const look = () => {
      if (entries().some(([, { status }]) => status === 'saving' || status === 'unsaved')) return;
      stop();
      resolve(unsaved().length === 0);
    };
    const stop = panel.subscribe(look);
    look();
  });
}
