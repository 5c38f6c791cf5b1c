/** What an issue is still owed, in the file that the reference keeps for it. */
import fs from 'node:fs';
import { paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { removeFile, replaceFile } from '../../ledger/store/disk';
import { formatJson, parseObject } from '../../ledger/text/json';
import { parseTimestamp, timestamp } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { maskSecrets } from '../../system/secrets';

export interface MirrorRequest {
  create?: boolean;
  close?: boolean;
  comment?: string;
}

export interface Owed {
  create: boolean;
  close: boolean;
  comments: string[];
  /** When we first asked for a new issue without hearing back. It may exist. */
  attempted?: number;
}

const pathOf = ({ id }: Ticket): string => `${paths.meta}/${id}.issue-mirror-pending.json`;

export const hasPending = (ledger: Ledger, ticket: Ticket): boolean => ledger.exists(pathOf(ticket));

/** The request, with whatever earlier ones left undone. */
export function owedWith(ledger: Ledger, ticket: Ticket, request: MirrorRequest): Owed {
  const earlier = parseObject(ledger.readIfAble(pathOf(ticket))) ?? {};
  const queued: unknown[] = Array.isArray(earlier.comments) ? earlier.comments : [earlier.comment];
  const comments = [...queued, request.comment].flatMap((text) =>
    typeof text === 'string' && text.trim() ? maskSecrets(text) : [],
  );
  return {
    create: request.create === true || earlier.create === true,
    close: request.close === true || earlier.close === true,
    comments: [...new Set(comments)],
    attempted: parseTimestamp(String(earlier.attempted)),
  };
}

export function queue(ledger: WritableLedger, ticket: Ticket, owed: Owed, reason: string, error?: string): void {
  const pending = {
    ...owed,
    comment: owed.comments.join('\n\n') || null,
    attempted: owed.attempted && timestamp(owed.attempted),
    reason,
    error,
    state: ticket.state,
    ticket: ticket.name,
    updated: timestamp(),
  };
  replaceFile(ledger, pathOf(ticket), formatJson(pending));
  fs.chmodSync(ledger.absolute(pathOf(ticket)), 0o600);
}

export const clearPending = (ledger: WritableLedger, ticket: Ticket): void => removeFile(ledger, pathOf(ticket));
