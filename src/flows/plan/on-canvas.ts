import { setTimeout as sleep } from 'node:timers/promises';
import { nextId, slugOf } from '../../core/tickets/create';
import { openCanvas, withCanvases } from '../../features/canvas/lifecycle';
import { nextRound } from '../../features/canvas/start';
import type { WritableLedger } from '../../ledger/reader/ledger';
import { readOutcome } from '../../ledger/records/canvas-files';
import { openDecision } from '../../ledger/records/decision';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { isReachable, type Person } from '../../runtime/ask-person';
import { Halt } from '../../runtime/halt';
import type { RunContext } from '../../runtime/run-context';
import type { Proposal } from './proposals';

const POLL_MS = 500;

/** Returns the decision's id. With a `draft`, the first proposal takes its place. */
export function proposeOnCanvas(
  ledger: WritableLedger,
  intent: string,
  proposals: Proposal[],
  draft?: Ticket,
): Promise<string> {
  const { title, priority } = proposals[0]!;
  const distinct = (texts: string[]) => [...new Set(texts)];
  return withCanvases(ledger, () => {
    const stem = draft?.stem ?? `${nextId(ledger)}-${slugOf(title)}`;
    return openCanvas(ledger, stem, {
      round: nextRound(ledger, stem),
      title,
      priority,
      interpretation: {
        summary: distinct(proposals.map(({ context }) => context)).join('\n\n'),
        quote: draft ? undefined : intent,
      },
      tickets: proposals.map(({ key, title, requirements, touched_files, depends_on }) => ({
        key,
        title,
        items: requirements,
        touched_files,
        depends_on,
      })),
      acceptance_criteria: proposals.flatMap(({ key, criteria }) =>
        criteria.map(({ text, check }) => ({ text, check, ticket: key })),
      ),
      constraints: distinct(proposals.flatMap(({ constraints }) => constraints)).map((text) => ({ text })),
    }).decision.id;
  });
}

/** The tickets that the user made of a canvas, once they are sealed. Empty if the canvas was discarded. */
export async function ticketsFromCanvas(context: RunContext, person: Person, id: string): Promise<Ticket[]> {
  const { ledger, progress } = context;
  const where = `The plan is on a canvas: run "CT2: Open Helm Canvas", or open its page in .ct2/plans/canvas/open/.`;
  for (let isFirst = true; ; isFirst = false) {
    const decision = openDecision(ledger, id);
    const catalog = new Catalog(ledger);
    const files = readOutcome(ledger, decision).drafts.flatMap((name) => catalog.matching(name));
    const isSealed = files.length > 0 && files.every(({ state }) => state !== 'draft');
    if (isSealed || decision.status === 'expired' || (files.length > 0 && !isReachable(person)))
      return files.map(({ name }) => catalog.read(name));
    if (!isReachable(person)) throw new Halt('user_input_pending', `${where} Then run this again for the audit.`);
    if (isFirst) context.say(`${where} Waiting until it is sealed.`);
    await sleep(POLL_MS, undefined, { signal: progress.signal });
  }
}
