import { useState } from 'react';
import type { FromCanvas, QuestionView, ToCanvas } from '../../../src/extension/canvas/protocol';
import { answerOf, Plan, planOf } from '../../../src/features/canvas/plan';
import type { CanvasProposal } from '../../../src/features/canvas/token';
import type { CanvasView } from '../../../src/features/canvas/view';
import { compareText } from '../../../src/ledger/model/vocabulary';
import { connectToHost, type Host } from '../../ui/host';
import { createStore, useStore } from '../../ui/store';

export interface CanvasState {
  view?: CanvasView;
  question?: QuestionView;
  /** What helm proposed, and what is on screen. */
  proposed: Plan;
  plan: Plan;
  /** Edits that another answer got ahead of. */
  unrecorded?: Plan;
  /** Absent in the page, which has no ledger to ask. */
  gates?: Record<string, string[]>;
  readOnly?: string;
  busy: boolean;
  failure?: string;
  /** Text beside the plan, such as an answer that is half written. */
  typed: Record<string, string>;
  /** The ticket that was deleted last, and how to bring it back. */
  deleted?: { notice: string; restore: (plan: Plan) => Partial<Plan> };
}

/** The same canvas runs in the editor and as a page, where its proposal is embedded and the browser is its only memory. */
const embedded = (window as { CANVAS?: CanvasProposal }).CANVAS;
export const isPage = embedded !== undefined;

function pageHost(proposal: CanvasProposal): Host<ToCanvas, FromCanvas> {
  const key = `ct2-canvas-${proposal.decision}`;
  // Some browsers deny a file:// page its storage, and it must still work.
  const attempt = (action: () => unknown) => {
    try {
      return action();
    } catch {
      return undefined;
    }
  };
  return {
    send: () => undefined,
    listen: (listener) =>
      listener({ kind: 'canvas', view: { ...proposal, stage: 'open', drafts: [], waitingFor: [] } }),
    load: () => attempt(() => JSON.parse(localStorage.getItem(key) ?? '')),
    save: (state) => void attempt(() => localStorage.setItem(key, JSON.stringify(state))),
  };
}

const host = embedded ? pageHost(embedded) : connectToHost<ToCanvas, FromCanvas>();
const blank = planOf({});
export const canvas = createStore<CanvasState>({ proposed: blank, plan: blank, busy: false, typed: {} });
export const useCanvas = <Value>(select: (state: CanvasState) => Value): Value => useStore(canvas, select);

const set = (change: Partial<CanvasState>) => canvas.update((state) => ({ ...state, ...change }));
const saved = () => (host.load() ?? {}) as { plan?: unknown };
const save = (change: object) => host.save({ ...saved(), ...change });
const savedPlan = (): Plan | undefined => Plan.safeParse(saved().plan).data;

/** An answer's scope is stored by label, so its order says nothing. */
const gistOf = (plan: Plan): string =>
  JSON.stringify(
    answerOf({ ...plan, scope: plan.scope.toSorted((a, b) => compareText(a.label.trim(), b.label.trim())) }),
  );
const isSame = (a: Plan, b: Plan): boolean => gistOf(a) === gistOf(b);

function show({ view, edits, readOnly }: Extract<ToCanvas, { kind: 'canvas' }>): void {
  const state = canvas.get();
  const proposed = state.view ? state.proposed : planOf(view.canvas);
  const own = state.view?.stage === 'open' ? state.plan : (edits ?? savedPlan());
  const plan = view.answer?.plan ?? (view.stage === 'open' ? own : undefined) ?? proposed;
  const unrecorded = own && !isSame(own, plan) && !isSame(own, proposed) ? own : undefined;
  set({ view, proposed, plan, unrecorded, readOnly });
  save({ plan: view.stage === 'open' ? own : unrecorded });
  if (view.stage === 'open' && own && !state.view) host.send({ kind: 'edited', plan: own });
}

export function connect(): void {
  host.listen((message) => {
    if (message.kind === 'canvas') show(message);
    else if (message.kind === 'typed') set({ typed: message.typed });
    else if (message.kind === 'gates') set({ gates: message.gates });
    else if (message.kind === 'finished') set({ busy: false, failure: message.failure });
    else {
      set({ question: message.view, readOnly: message.readOnly });
    }
  });
  host.send({ kind: 'ready' });
}

export function edit(change: (plan: Plan) => Partial<Plan>): void {
  const { plan: before } = canvas.get();
  const plan = { ...before, ...change(before) };
  set({ plan });
  // At once, since a panel is torn down without warning.
  save({ plan });
  host.send({ kind: 'edited', plan });
}

export const offerUndo = (deleted: CanvasState['deleted']) => set({ deleted });

/** One request at a time. The host ends each with `finished`. */
export function request(message: FromCanvas): void {
  if (canvas.get().busy) return;
  set({ busy: true, failure: undefined });
  host.send(message);
}

export const openFile = (path: string, line?: number) => host.send({ kind: 'open', path, line });

/** Text outside the plan that must survive hiding too. A secret is not written down. */
export function useTyped(): [Record<string, string>, (key: string, text: string, isSecret?: boolean) => void] {
  const kept = useCanvas((state) => state.typed);
  const [secrets, setSecrets] = useState<Record<string, string>>({});
  const type = (key: string, text: string, isSecret = false) => {
    if (isSecret) return setSecrets({ ...secrets, [key]: text });
    set({ typed: { ...kept, [key]: text } });
    host.send({ kind: 'typed', typed: canvas.get().typed });
  };
  const typed = { ...kept, ...secrets };
  return [typed, type];
}

export const unreadyCount = ({ plan, gates }: CanvasState): number =>
  plan.tickets.filter(({ key }) => gates?.[key]?.length).length;
