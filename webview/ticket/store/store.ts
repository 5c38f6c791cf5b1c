import type { FormField, TicketForm } from '../../../src/core/tickets/form';
import type { ActivityRow, FromTicket, ToTicket, TriedCheck } from '../../../src/extension/ticket/protocol';
import type { Hint } from '../../../src/features/board/ticket-view';
import { connectToHost } from '../../ui/host';
import { createStore, useStore } from '../../ui/store';

type Message<Kind> = Extract<ToTicket, { kind: Kind }>;

/** What has been typed into one field. */
export interface Typed {
  value: TicketForm[FormField];
  /** The file's value from which it was made. */
  seen: TicketForm[FormField];
  status: 'unsaved' | 'saving' | 'saved' | 'refused' | 'conflict';
  /** It was typed into again while it was being saved. */
  isAhead?: boolean;
  error?: string;
}

export interface PanelState {
  shown?: Message<'view'>;
  isGone?: boolean;
  changes?: Message<'changes'>['changes'];
  activity: ActivityRow[];
  typed: Partial<Record<FormField, Typed>>;
  /** A sealed ticket is being edited. Nothing is written until it is sealed again. */
  isUnsealing: boolean;
  /** For those edits. */
  hints: Hint[];
  tried: Partial<Record<string, TriedCheck>>;
  refusal?: Message<'refused'>;
  message: { text: string; isSending?: boolean; error?: string };
}

export const host = connectToHost<ToTicket, FromTicket>();
export const { send } = host;

const { unsent } = (host.load() ?? {}) as { unsent?: unknown };
export const panel = createStore<PanelState>({
  activity: [],
  typed: {},
  isUnsealing: false,
  hints: [],
  tried: {},
  message: { text: typeof unsent === 'string' ? unsent : '' },
});

export const usePanel = <Value>(select: (state: PanelState) => Value): Value => useStore(panel, select);

export const set = (change: Partial<PanelState>): void => panel.update((state) => ({ ...state, ...change }));

export function setMessage(message: PanelState['message']): void {
  set({ message });
  host.save({ unsent: message.text });
}
