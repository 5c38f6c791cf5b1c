import { landingOf } from '../../core/git/branches/landings';
import { pullRequestOf } from '../../core/git/branches/push';
import { assuranceJson, assuranceOf } from '../../core/lifecycle/assurance';
import { lensStatuses } from '../../core/reviews/visibility';
import { proofOf } from '../../core/verify/criteria-proof';
import type { CheckProgress } from '../../core/verify/run-checks';
import { runJob } from '../../core/verify/runner';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { paths } from '../../ledger/model/paths';
import type { Landing, LensStatus, ProofState } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { readSubmission } from '../../ledger/records/submission';
import { commitEffects } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { readTicket } from '../../ledger/tickets/ticket';
import { goalEvent, openGoal, type Scope, scopeOf, writeEffect } from './goals';

export interface AuditedTicket {
  ticket: string;
  /** Null for one that cannot be found. */
  state: string | null;
  current_path: string | null;
  terminal: boolean;
  round?: number;
  reviews?: Record<string, LensStatus>;
  criteria?: { ac: number; state: ProofState; commands: string[] }[];
  assurance?: ReturnType<typeof assuranceJson>;
  commit?: string;
  pr?: string;
  landing?: Landing;
  /** Why a run left it unfinished. */
  blocked?: string;
}

function auditTicket(catalog: Catalog, { id, filename }: Scope['tickets'][number]): AuditedTicket {
  const { ledger } = catalog;
  const file = catalog.withId(id).find(({ name }) => name === filename);
  const ticket = file && readTicket(ledger, file);
  if (!ticket) {
    const isDropped = ledger.exists(paths.dropRecord(id));
    return { ticket: filename, state: isDropped ? 'dropped' : null, current_path: null, terminal: isDropped };
  }
  const { state, path, round } = ticket;
  return {
    ticket: filename,
    state,
    current_path: path,
    terminal: state === 'done' || state === 'escalated',
    round,
    reviews: lensStatuses(ledger, ticket),
    criteria: proofOf(ledger, ticket).map(({ number, state, commands }) => ({ ac: number, state, commands })),
    assurance: state === 'done' ? assuranceJson(assuranceOf(ledger, ticket)) : undefined,
    commit: readSubmission(ledger, id, round)?.commit,
    pr: pullRequestOf(ticket),
    landing: state === 'done' ? landingOf(ledger, id) : undefined,
  };
}

async function checkOutcome(ledger: Ledger, slug: string, command: string, progress: CheckProgress) {
  progress.onNote?.(`Running the goal's outcome check: ${command}`);
  const name = 'goal-outcome-check';
  const record = () =>
    ({
      kind: 'verifier',
      ticket: slug,
      summary: `Outcome check of ${slug}`,
      record: { name },
      claim: { verifier: name },
    }) as const;
  const { exitCode, ok } = await runJob(ledger, { command }, { ...progress, purpose: 'gate', record });
  return { command, exit_code: exitCode, ok };
}

/** A goal is complete when something is done and all else is dropped. An empty or escalated one is not. */
export async function auditGoal(
  ledger: WritableLedger,
  slug: string,
  progress: CheckProgress = {},
  blocked = new Map<string, string>(),
) {
  const { objective, status, outcome_check: command } = openGoal(ledger, slug);
  const scope = scopeOf(ledger, slug);
  const catalog = new Catalog(ledger);
  const tickets = scope.tickets.map((entry) => ({ ...auditTicket(catalog, entry), blocked: blocked.get(entry.id) }));
  const outcome = command ? await checkOutcome(ledger, slug, command, progress) : null;
  const kept = tickets.filter(({ state }) => state !== 'dropped');
  const complete = kept.length > 0 && kept.every(({ state }) => state === 'done') && outcome?.ok !== false;
  const audit = {
    slug,
    objective,
    status,
    completion_conditions: scope.completion_conditions,
    outcome_check: outcome,
    complete,
    empty: kept.length === 0,
    escalated: tickets.filter(({ state }) => state === 'escalated').map(({ ticket }) => ticket),
    tickets,
    audited: timestamp(),
  };
  const counts = { complete, terminal: tickets.filter(({ terminal }) => terminal).length, in_scope: tickets.length };
  await withLedgerLock(ledger, () =>
    commitEffects(ledger, [writeEffect(slug, 'audit.json', audit), goalEvent(slug, 'audited', counts)]),
  );
  return audit;
}
export type GoalAudit = Awaited<ReturnType<typeof auditGoal>>;

function ticketLine({
  ticket,
  state,
  round,
  reviews,
  criteria = [],
  assurance,
  commit,
  pr,
  landing,
  blocked,
}: AuditedTicket): string {
  const bound = criteria.filter(({ commands }) => commands.length > 0);
  const facts = [
    state ?? 'missing',
    assurance?.level,
    commit && `round ${round}, cc ${reviews?.cc}, cx ${reviews?.cx}`,
    commit && `${bound.filter((each) => each.state === 'proven').length} of ${bound.length} bound criteria pass`,
    pr ?? commit?.slice(0, 12),
    landing?.replace('-', ' '),
    blocked,
  ];
  return `${ticket}: ${facts.filter(Boolean).join(' · ')}`;
}

export function describeOutcome({ tickets, empty, complete }: GoalAudit): string {
  const done = tickets.filter(({ state }) => state === 'done').length;
  return empty
    ? 'The goal has no tickets.'
    : `${done} of ${tickets.length} done. The goal is ${complete ? 'complete' : 'not complete'}.`;
}

export const describeOutcomeCheck = ({ outcome_check: check }: GoalAudit): string[] =>
  check ? [`The outcome check ${check.ok ? 'passed' : `failed (exit ${check.exit_code})`}: ${check.command}`] : [];

export const describeAudit = (audit: GoalAudit): string[] => [
  describeOutcome(audit),
  ...audit.tickets.flatMap((ticket) => [
    ticketLine(ticket),
    ...(ticket.assurance?.doubts ?? [])
      .filter(({ accepted }) => !accepted)
      .map((doubt) => `  Doubt ${describeDoubt(doubt)}`),
  ]),
  ...describeOutcomeCheck(audit),
];
