import * as z from 'zod/mini';
import brief from '../../../spec/steps/discover.md';
import { agentFor } from '../../agents/choose';
import { weaknessOf } from '../../core/tickets/sealing/wording';
import { recordFanout } from '../../ledger/records/telemetry';
import { AgentJob, allSettled } from '../../runtime/agent-job';
import { prompt, quoted } from '../../runtime/prompt';
import { type ReadOnlyCopy, withReadOnlyCopy } from '../../runtime/read-only-copy';
import type { RunContext } from '../../runtime/run-context';
import type { StepLog } from '../../runtime/step-log';
import { openTicketsText, type Proposal, SEALING_RULES } from '../plan/proposals';
import { type Bounds, Candidate, citations, type Rejection, Screen } from './screen';

const MOST_ROUNDS = 10;
const MOST_A_ROUND = 30;
/** One barren round may be bad luck, and the agent is then told why each candidate fell. */
const BARREN_ROUNDS = 2;

const Discovery = z.object({ candidates: z.array(Candidate) });

export interface Search {
  /** Names it in fan-out records. */
  id: string;
  /** The objective and its terms. */
  brief: string;
  bounds: Bounds;
  wanted: number;
  explorers: number;
  /** Accepted earlier, and not yet tickets. */
  planned?: Proposal[];
  /** Where its steps are kept, so that a search that was cut short repeats none. */
  log?: StepLog;
  /** Gets each candidate as it is judged. One with no rejection is accepted. */
  judged: (candidate: Candidate, rejection: Rejection | undefined, round: number) => Promise<void> | void;
}

/** The evidence goes into the ticket, so that forge need not find it again. */
export function proposalFor(candidate: Candidate): Proposal {
  // A note may well point at a TODO, which a ticket's context may not hold.
  const cited = citations(candidate).map((line) => `- ${weaknessOf(line) ? line.replace(/: .*/s, '') : line}`);
  return { ...candidate, context: [candidate.context, '', 'Evidence:', ...cited].join('\n') };
}

async function explore(
  context: RunContext,
  search: Search,
  copy: ReadOnlyCopy,
  earlier: string[],
): Promise<Candidate[]> {
  const { ledger } = context;
  const { explorers } = search;
  const known = [
    ...quoted('The objective', search.brief),
    ...quoted('Open tickets', openTicketsText(ledger)),
    ...quoted('Candidates so far', earlier.join('\n')),
  ];
  const started = Date.now();
  let agentMs = 0;
  const found = await allSettled(
    Array.from({ length: explorers }, async (_, at) => {
      const seat = explorers > 1 ? at + 1 : undefined;
      const share = seat
        ? `You are explorer ${seat} of ${explorers}. Divide the target into ${explorers} parts in alphabetical order, and take yours.`
        : [];
      const assignment = { role: 'helm-auto-cx', agent: agentFor(ledger, 'helm-auto-cx'), seat } as const;
      const step = { name: 'discover', ...copy, prompt: prompt(brief, SEALING_RULES, share, known), answer: Discovery };
      const { candidates } = await AgentJob.work(context, assignment, (job) => job.ask(step));
      agentMs += Date.now() - started;
      return candidates.slice(0, MOST_A_ROUND);
    }),
  );
  if (explorers > 1) {
    const times = { wall_ms: Date.now() - started, agent_ms_total: agentMs };
    recordFanout(ledger, search.id, {
      fanout_width: explorers,
      agent_count: explorers,
      source_directive: `--explorers ${explorers}`,
      ...times,
    });
  }
  return found.flat();
}

/** Asks for candidates, round after round, and returns why it ended. */
export function discover(context: RunContext, search: Search): Promise<'rule-met' | 'dry' | 'round-cap'> {
  return withReadOnlyCopy(context, async (copy) => {
    const screen = new Screen(context.ledger, search.bounds, search.planned);
    const earlier: string[] = [];
    const once = <Result>(key: string, step: () => Promise<Result>) =>
      search.log ? search.log.once(key, step) : step();
    let [accepted, barren] = [0, 0];
    for (let round = 1; accepted < search.wanted; round++) {
      if (round > MOST_ROUNDS) return 'round-cap';
      const [candidates, before] = [
        await once(`explore:${round}`, () => explore(context, search, copy, earlier)),
        accepted,
      ];
      for (const proposed of candidates) {
        // Candidates stand alone, and their keys may repeat from round to round.
        const candidate = { ...proposed, key: `c${earlier.length + 1}`, depends_on: [] };
        const surplus = { kind: 'scope', reason: 'The stopping rule had been met.' } as const;
        const rejection =
          accepted < search.wanted
            ? await once(`screen:${candidate.key}`, () => screen.judge(candidate, copy.cwd))
            : surplus;
        accepted += Number(!rejection);
        earlier.push(`${candidate.title}: ${rejection ? `rejected. ${rejection.reason}` : 'accepted.'}`);
        context.say(earlier.at(-1)!);
        await search.judged(candidate, rejection, round);
      }
      barren = accepted > before ? 0 : barren + 1;
      if (candidates.length === 0 || barren >= BARREN_ROUNDS) return 'dry';
    }
    return 'rule-met';
  });
}
