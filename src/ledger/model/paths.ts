import type { Side, State } from './vocabulary';

/** Where everything lives. Every path is relative to the project and uses `/`. */
export const LEDGER = '.ct2';

/** The small files in `.meta/` that are named after a ticket. */
export type Stamp =
  | 'sealing'
  | 'started'
  | 'in-review'
  | 'review-overdue'
  | 'resumed'
  | 'base'
  | 'branch'
  | 'tip'
  | 'stacked'
  | 'worktree'
  | 'new-worktree'
  | 'quick'
  | 'parked'
  | 'carried'
  | 'unlanded'
  | 'landed'
  | 'land-failed'
  | 'retired'
  | 'fork'
  | 'forge'
  | 'owner'
  | 'run'
  | 'autoplan';

export const paths = {
  protocolVersion: `${LEDGER}/.protocol-version`,
  settings: `${LEDGER}/config`,
  config: `${LEDGER}/config/harness.yaml`,
  planningLints: `${LEDGER}/config/planning-lints.json`,
  template: `${LEDGER}/ticket.template.md`,
  staging: `${LEDGER}/.tmp`,
  cache: `${LEDGER}/.cache`,
  meta: `${LEDGER}/.meta`,
  journal: `${LEDGER}/.meta/move.json`,
  ledgerId: `${LEDGER}/.meta/ledger-id`,
  dropped: `${LEDGER}/dropped`,
  migrations: `${LEDGER}/.migrations`,
  log: `${LEDGER}/logs/ct2-forge.log`,
  reviews: `${LEDGER}/reviews`,
  archive: `${LEDGER}/reviews/.archive`,
  plans: `${LEDGER}/plans`,
  canvases: `${LEDGER}/plans/canvas`,
  decisions: `${LEDGER}/decisions`,
  lessons: `${LEDGER}/lessons/lessons.jsonl`,
  regressions: `${LEDGER}/evidence/regressions`,
  inbox: `${LEDGER}/inbox`,
  evidence: `${LEDGER}/evidence`,
  claims: `${LEDGER}/evidence/claims.jsonl`,
  submissions: `${LEDGER}/evidence/submissions`,
  reviewDrafts: `${LEDGER}/runtime/review-drafts`,
  runs: `${LEDGER}/runs`,
  goals: `${LEDGER}/goals`,
  roleScopes: `${LEDGER}/codex/scopes`,
  roleLedgers: `${LEDGER}/codex/ledgers`,
  costs: `${LEDGER}/telemetry/cost.jsonl`,
  events: `${LEDGER}/telemetry/events.jsonl`,
  /** The protocol fixes this name. */
  scorecard: `${LEDGER}/telemetry/baseline-2026-05.json`,
  fanouts: `${LEDGER}/runtime/fanout`,
  activities: `${LEDGER}/runtime/agents`,
  liveRun: `${LEDGER}/runtime/run.json`,
  stepLogs: `${LEDGER}/runtime/steps`,
  stepSnapshots: `${LEDGER}/runtime/surveys`,
  quarantine: `${LEDGER}/runtime/quarantine`,
  transcripts: `${LEDGER}/logs/transcripts`,
  agentEvents: `${LEDGER}/logs/events`,
  allowedRequests: `${LEDGER}/config/allowed.json`,
  /** Where release 0.1.0 listed the files that it wrote during a step. */
  oldWriteLog: `${LEDGER}/logs/witness.log`,
  activeRole: `${LEDGER}/.meta/ct2-active-role`,

  lensRules: (side: Side) => `${LEDGER}/config/ct2-lens-${side}-role.md`,
  state: (state: State) => `${LEDGER}/${state}`,
  baseline: (id: string) => `${paths.reviews}/${id}-sealed.md`,
  sidecar: (id: string, side: Side, round: number) => `${paths.reviews}/${id}-${side}-r${round}.md`,
  reviewDraft: (id: string, side: Side, round: number) => `${paths.reviewDrafts}/${id}-${side}-r${round}.md`,
  plan: (id: string, round: number, format: 'md' | 'json' = 'md') => `${paths.plans}/${id}-r${round}.${format}`,
  submission: (id: string, round: number) => `${paths.submissions}/${id}-r${round}.json`,
  runsOn: (fingerprint: string) => `${paths.evidence}/runs/${fingerprint}`,
  regression: (id: string) => `${paths.regressions}/${id}.json`,
  decision: (folder: string, id: string) => `${paths.decisions}/${folder}/${id}.json`,
  canvasOutcome: (id: string) => `${paths.canvases}/outcomes/${id}.json`,
  dismissal: (message: string) => `${paths.meta}/dismissed/${message}`,
  manifest: (fingerprint: string) => `${paths.evidence}/manifests/${fingerprint}.json`,
  stamp: (id: string, stamp: Stamp) => `${paths.meta}/${id}.${stamp}`,
  dropRecord: (id: string) => `${paths.dropped}/${id}.json`,
  doneGateStamp: (id: string, round: number) => `${paths.meta}/${id}-r${round}.done-gate-failed`,
  lock: (name: string) => `${paths.meta}/${name}.lock`,
};

export const baseName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The id of a ticket file, or of any record named after a ticket: its leading digits, else its stem. */
export const idOf = (name: string): string => /^\d+/.exec(name)?.[0] ?? name.replace(/\.md$/, '');
