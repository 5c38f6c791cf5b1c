import fs from 'node:fs';
import type { GitStrategy } from '../config/settings';
import { LEDGER, paths } from '../model/paths';
import { MAILBOXES, type Side, STATES } from '../model/vocabulary';
import type { Ledger, WritableLedger } from '../reader/ledger';
import { reviewerOf } from '../records/sidecar';
import { createFile, writablePath } from '../store/disk';
import { formatJson } from '../text/json';
import harness from './templates/harness.yaml';
import lens from './templates/lens.md';
import reconciler from './templates/reconciler.md';
import ticketTemplate from './templates/ticket.md';

const within = (parent: string, ...names: string[]): string[] => names.map((name) => `${parent}/${name}`);

/** All that the reference creates, since some of its commands assume them. */
export const FOLDERS = within(
  LEDGER,
  ...STATES,
  'reviews/.archive',
  ...MAILBOXES.flatMap((mailbox) => within(`inbox/${mailbox}`, 'processing', 'done')),
  ...within('plans/canvas', 'open', 'answered', 'sealed', 'expired'),
  ...within('decisions', 'pending', 'answered', 'expired', 'audit'),
  ...within('evidence', 'commands', 'artifacts', 'screenshots', 'verifiers', 'hooks'),
  ...within('codex', 'threads', 'goals', 'scopes', 'ledgers'),
  ...within('runtime', 'artifacts', 'provider-hooks'),
  ...within('evals', 'ct2-helm/cases', 'ct2-forge/cases', 'ct2-lens-cc/cases', 'ct2-lens-cx/cases'),
  ...['lessons', 'goals', 'config', 'telemetry', 'watchers', 'postmortems', 'worktrees', 'logs'],
  ...['.meta', '.migrations', '.tmp'],
);

const LENS_FOCUS: Record<Side, string> = {
  cc: 'new dead code, a function of over 200 lines, or a third near-copy',
  cx: 'an off-by-one, a reachable null, a leak, a swallowed error or an unbounded loop',
};

const lensBrief = (side: Side): string =>
  lens.replace('{reviewer}', reviewerOf(side)).replace('{focus}', LENS_FOCUS[side]);

export const EMPTY_LINTS = formatJson({
  _help:
    'Advice shown when sealing. Each lint has an id, a section, a pattern, a mode (must-match or must-not-match) and advice.',
  lints: [],
});

/** Every file of a fresh ledger but the protocol marker, which is written last. */
export const starterFiles = (strategy: GitStrategy): Record<string, string> => ({
  [paths.config]: harness.replace(/^git_strategy: .*/m, `git_strategy: ${strategy}`),
  [paths.planningLints]: EMPTY_LINTS,
  [paths.template]: ticketTemplate,
  [paths.lensRules('cc')]: lensBrief('cc'),
  [paths.lensRules('cx')]: lensBrief('cx'),
  [`${LEDGER}/config/ct2-reconciler-ref.md`]: reconciler,
  [`${paths.meta}/circuit-breaker.json`]: formatJson({ tripped: false, tripped_tickets: [] }),
  [paths.log]: '',
  [`${LEDGER}/logs/ct2-lens-cx.log`]: '',
  [`${LEDGER}/logs/ct2-helm-auto-cx.log`]: '',
});

export const missingParts = (ledger: Ledger): string[] =>
  [...FOLDERS, ...Object.keys(starterFiles('none')), paths.protocolVersion].filter((path) => !ledger.exists(path));

/** Both return what they made, and leave alone what is there. */
export function createFolders(ledger: WritableLedger, folders = FOLDERS): string[] {
  const missing = folders.filter((folder) => !ledger.exists(folder));
  for (const folder of missing) fs.mkdirSync(writablePath(ledger, folder), { recursive: true });
  return missing;
}

export const createFiles = (ledger: WritableLedger, files: Record<string, string>): string[] =>
  Object.entries(files).flatMap(([path, text]) => (!ledger.exists(path) && createFile(ledger, path, text) ? path : []));
