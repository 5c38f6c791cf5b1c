import { agentFor } from '../../agents/choose';
import { seal, sealProblems } from '../../core/lifecycle/seal';
import { sharedEntries } from '../../core/tickets/touched-files';
import { leaveReport } from '../../features/attention/reports';
import { addToGoal, listGoals, startGoal } from '../../features/goals/goals';
import { recordRoleEvent, roleLedgerPath, writeRoleScope } from '../../features/goals/role-ledger';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { replaceFile } from '../../ledger/store/disk';
import { formatJson } from '../../ledger/text/json';
import { plural } from '../../ledger/text/lines';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Person } from '../../runtime/ask-person';
import { asHalt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import { StepLog } from '../../runtime/step-log';
import { writeDrafts } from '../plan/proposals';
import { tryChecks } from '../plan/try-checks';
import { discover, proposalFor } from './discover';
import { boundaryOf, type Inputs, listIn, resolveInputs, ticketsWanted } from './inputs';
import { type Candidate, citations, type Rejection } from './screen';

const ROLE = 'helm-auto-cx';

interface Produced {
  name: string;
  evidence: string[];
  /** Why it is sealed, or is not. */
  sealing: string;
}

function auditOf(ledger: Ledger, produced: Produced[]) {
  const catalog = new Catalog(ledger);
  const found = produced.flatMap((each) =>
    catalog.matching(each.name).map(({ name }) => ({ ...each, ticket: catalog.read(name) })),
  );
  const rubric = (ticket: Ticket, evidence: string[]) => ({
    seal_gate: ticket.state !== 'draft' || sealProblems(catalog, ticket).length === 0,
    touched_files: ticket.touchedFiles.length,
    criteria: ticket.criteria.length,
    checks: ticket.bindings.length,
    evidence: evidence.length,
  });
  return {
    ticket_count: found.length,
    tickets: found.map(({ ticket, evidence, sealing }) => {
      const { id, title, path, state } = ticket;
      return { id, title, path, sealed: state !== 'draft', sealing, quality: rubric(ticket, evidence), evidence };
    }),
    overlaps: found.flatMap(({ ticket: a }, at) =>
      found
        .slice(at + 1)
        .map(({ ticket: b }) => ({ pair: [a.id, b.id], shared: sharedEntries(a.touchedFiles, b.touchedFiles) })),
    ),
  };
}

/** Nobody reads it first, so its checks have to be seen to fail today. Those of a clean-up are meant to pass. */
async function sealIfSound(context: RunContext, draft: Ticket, { kind }: Candidate): Promise<string> {
  if (draft.state !== 'draft') return 'Sealed by policy.';
  const { fault, isUnusable } = await tryChecks(context, draft);
  if (fault && (isUnusable || kind !== 'cleanup')) return `Left in draft. ${fault}`;
  return seal(context.ledger, draft.name).then(
    () => 'Sealed by policy.',
    (error) => `Left in draft. ${asHalt(error).message}`,
  );
}

/** The unfinished search with this very objective and these terms, or else a new one. */
async function searchFor(context: RunContext, objective: string, stoppingRule: string, conditions: string[]) {
  const { ledger } = context;
  const [terms, logOf] = [conditions.join('\n'), (slug: string) => new StepLog(ledger, `${paths.stepLogs}/${slug}`)];
  const unfinished = listGoals(ledger).findLast(({ slug, status, ...goal }) => {
    const log = status === 'open' && goal.objective === objective.trim() ? logOf(slug) : undefined;
    return log?.get('step', 'terms')?.result === terms && !log.get('step', 'ended');
  });
  const { slug } = unfinished ?? (await startGoal(ledger, { objective, mode: 'production', stoppingRule, conditions }));
  if (unfinished) context.say('Going on with the search that was cut short.');
  else await recordRoleEvent(ledger, ROLE, slug, { type: 'goal_started', objective, conditions });
  const log = logOf(slug);
  await log.once('terms', () => Promise.resolve(terms));
  return { slug, log };
}

export interface PlannerRequest {
  objective: string;
  inputs: Partial<Inputs>;
  explorers: number;
  person: Person;
}

export async function helmAuto(run: RunContext, { objective, person, explorers, inputs: given }: PlannerRequest) {
  const context = run.with({ actor: 'helm-auto' });
  const { ledger } = context;
  if (objective.trim() === '')
    throw new Refusal('usage', 'Give an objective, as in: ct2 helm-auto "Harden the CSV import"');
  const inputs = await resolveInputs(context, person, objective, given);
  const [within, wanted] = [boundaryOf(ledger, inputs.target), ticketsWanted(inputs.stoppingRule)];
  agentFor(ledger, ROLE);
  const conditions = Object.entries(inputs).map(
    ([name, value]) => `${name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`)}: ${value}`,
  );
  const { slug, log } = await searchFor(context, objective, inputs.stoppingRule, conditions);

  const produced: Produced[] = [];
  const rejected: (Rejection & { title: string; evidence: string[] })[] = [];
  async function produce(candidate: Candidate): Promise<Produced> {
    const draft = (await writeDrafts(ledger, slug, [proposalFor(candidate)])).get(candidate.key)!;
    const { name } = draft;
    await addToGoal(ledger, slug, name);
    const sealing =
      inputs.sealPolicy === 'seal' ? await sealIfSound(context, draft, candidate) : 'Left in draft by policy.';
    return { name, sealing, evidence: citations(candidate) };
  }

  const ended = await discover(context, {
    id: slug,
    brief: [objective, ...conditions].join('\n'),
    bounds: { within, sources: listIn(inputs.sources), needsCheck: inputs.qualityBar !== 'sealable' },
    wanted,
    explorers,
    log,
    async judged(candidate, rejection, round) {
      const facts = { title: candidate.title, evidence: citations(candidate) };
      if (rejection) rejected.push({ ...facts, ...rejection });
      else produced.push(await log.once(`draft:${candidate.key}`, () => produce(candidate)));
      const outcome = rejection ?? {
        ticket: produced.at(-1)!.name,
        reason: produced.at(-1)!.sealing,
        checks: 'No duplicate, and no overlap.',
      };
      const event = { type: 'candidate', round, accepted: !rejection, touched_files: candidate.touched_files };
      await log.once(`record:${candidate.key}`, () =>
        recordRoleEvent(ledger, ROLE, slug, { ...event, ...facts, ...outcome }),
      );
    },
  }).catch((error) => asHalt(error));
  if (typeof ended === 'string') log.set('step', 'ended', { result: ended });

  const endings = {
    'rule-met': 'The stopping rule is met.',
    dry: 'The candidates ran dry.',
    'round-cap': 'It used all its rounds.',
  };
  const audit = {
    goal_slug: slug,
    role: `ct2-${ROLE}`,
    objective,
    conditions,
    stopping_rule: inputs.stoppingRule,
    complete: ended === 'rule-met' || ended === 'dry',
    ended: typeof ended === 'string' ? endings[ended] : ended.message,
    ...auditOf(ledger, produced),
    rejected,
    evidence_consulted: [...new Set([...produced, ...rejected].flatMap(({ evidence }) => evidence))],
    ledger: roleLedgerPath(ROLE, slug),
    audited: timestamp(),
  };
  writeRoleScope(ledger, ROLE, slug);
  replaceFile(ledger, audit.ledger.replace(/json$/, 'audit.json'), formatJson(audit));
  const outcome = `${plural(audit.ticket_count, 'ticket')}, and ${plural(rejected.length, 'candidate')} rejected. ${audit.ended}`;
  const lines = [
    outcome,
    ...audit.tickets.map(({ path, sealing }) => `${path}: ${sealing}`),
    ...rejected.map(({ title, reason }) => `Rejected "${title}": ${reason}`),
    `${audit.overlaps.filter(({ shared }) => shared.length > 0).length} of ${plural(audit.overlaps.length, 'pair')} overlap. The planning ledger is ${audit.ledger}`,
  ];
  await leaveReport(ledger, objective, outcome, lines);
  return { audit, lines };
}
