import { idOf, paths } from '../model/paths';
import type { Claim } from '../reader/claims';
import type { Ledger } from '../reader/ledger';
import { appendLine, replaceFile } from '../store/disk';
import { openForWriting } from '../store/lock';
import { formatJson, formatJsonLine, parseObject } from '../text/json';
import { generatedId, timestamp } from '../text/stamps';
import { sealingOf } from './sealing';

export const EVIDENCE_KINDS = {
  command: { prefix: 'cmd', folder: 'commands', verifier: 'command' },
  verifier: { prefix: 'verify', folder: 'verifiers', verifier: 'verifier' },
  artifact: { prefix: 'art', folder: 'artifacts', verifier: 'artifact' },
  screenshot: { prefix: 'shot', folder: 'screenshots', verifier: 'screenshot' },
  'hook-event': { prefix: 'hook', folder: 'hooks', verifier: 'hook' },
} as const;
export type EvidenceKind = keyof typeof EVIDENCE_KINDS;

export interface Evidence {
  kind: EvidenceKind;
  ticket: string;
  ok: boolean;
  summary: string;
  /** Someone else ran it. The protocol fixes the keys of such a claim. */
  isReported?: boolean;
  /** Fields of the record alone. */
  record: Record<string, unknown>;
  /** Fields of the claim alone. Empty ones are left out. */
  claim: Record<string, unknown>;
}

/** Writes the record, then the claim that points at it, so that no claim is ever without its record. */
export function recordEvidence(
  source: Ledger,
  evidence: Evidence,
): { id: string; path: string; [key: string]: unknown } {
  const ledger = openForWriting(source);
  const { kind, ticket, ok, summary } = evidence;
  const { prefix, folder, verifier } = EVIDENCE_KINDS[kind];
  const now = Date.now();
  const id = generatedId(prefix, now);
  const path = `${paths.evidence}/${folder}/${id}.json`;
  const shared = { id, kind, ok, summary, ticket, timestamp: timestamp(now) };

  const sealing = /^\d/.test(ticket) && !evidence.isReported ? sealingOf(ledger, idOf(ticket)) : undefined;
  const tags = Object.entries({ ...evidence.claim, sealing }).filter(
    ([, value]) => value !== undefined && value !== '',
  );
  const claim = { verifier, ...Object.fromEntries(tags), ...shared, path };
  replaceFile(ledger, path, formatJson({ ...evidence.record, ...shared, schema_version: '1' }));
  appendLine(ledger, paths.claims, formatJsonLine(claim));
  return claim;
}

export const readRecord = (ledger: Ledger, claim: Claim): Record<string, unknown> | undefined =>
  parseObject(ledger.readIfAble(claim.path));
