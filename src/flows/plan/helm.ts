/** From an intent to sealed tickets. What has been settled is on record, so running it again goes on from there. */
import * as z from 'zod/mini';
import { seal } from '../../core/lifecycle/seal';
import { addToGoal, openGoal, plainSlug } from '../../features/goals/goals';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { findDecision, openDecision } from '../../ledger/records/decision';
import { replaceFile } from '../../ledger/store/disk';
import { asProse } from '../../ledger/text/body';
import { formatJson, parseObject } from '../../ledger/text/json';
import { generatedId, sha256 } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { answersTo, type Person, putQuestions } from '../../runtime/ask-person';
import { asHalt } from '../../runtime/halt';
import { ticketText } from '../../runtime/prompt';
import type { RunContext } from '../../runtime/run-context';
import { oneLine } from '../../system/terminal-text';
import { proposeOnCanvas, ticketsFromCanvas } from './on-canvas';
import { writeDrafts } from './proposals';
import { Shape, shape } from './shape';
import { tryChecks } from './try-checks';

const Planning = z.object({
  id: z.string(),
  intent: z.string(),
  questions: z.optional(z.array(z.string())),
  shape: z.optional(Shape),
  canvas: z.optional(z.string()),
  tickets: z.optional(z.array(z.string())),
});
type Planning = z.infer<typeof Planning>;

export interface HelmRequest {
  intent: string;
  /** A draft to plan, on a canvas. */
  draft?: Ticket;
  canvas?: boolean;
  person: Person;
  /** Shows the drafts in full, and says whether to seal them. */
  review: (drafts: Ticket[]) => Promise<boolean>;
}

export interface HelmAudit {
  tickets: { id: string; title: string; state: string; path: string }[];
  requirements: {
    requirement: string;
    criteria: { ticket: string; ac: number; text: string; checked_by: string[] }[];
  }[];
  /** Questions that were discarded, requirements that no criterion shows any more, and seals that were refused. */
  open: string[];
  record: string;
}

function auditOf({ requirements, tickets: proposals }: Shape, tickets: Ticket[]): HelmAudit['requirements'] {
  const written = tickets.flatMap(({ id, criteria, bindings }) =>
    criteria.map(({ number, label }) => ({
      ticket: id,
      ac: number,
      text: label,
      checked_by: bindings.filter(({ ac }) => ac === number).map(({ command }) => command),
    })),
  );
  const proposed = proposals.flatMap(({ criteria }) => criteria);
  return requirements.map((requirement, at) => {
    const texts = proposed.filter(({ covers }) => covers?.includes(at + 1)).map(({ text }) => asProse(oneLine(text)));
    return { requirement, criteria: written.filter(({ text }) => texts.includes(text)) };
  });
}

export async function helm(context: RunContext, request: HelmRequest): Promise<HelmAudit> {
  const { ledger } = context;
  const { draft, person } = request;
  if (context.options.goal) openGoal(ledger, context.options.goal);
  const intent = [request.intent.trim(), draft && `Plan this draft:\n\n${ticketText(draft)}`]
    .filter(Boolean)
    .join('\n\n');
  if (intent === '') throw new Refusal('usage', 'Say what should change, as in: ct2 helm "Export orders as CSV"');

  const record = `${paths.roleLedgers}/helm-${plainSlug(draft?.title ?? intent, 'plan')}-${sha256(intent).slice(0, 8)}.json`;
  const earlier = Planning.safeParse(parseObject(ledger.readIfAble(record))).data;
  const isAbandoned = earlier?.canvas
    ? findDecision(ledger, earlier.canvas)?.status === 'expired'
    : earlier?.tickets?.every((name) => new Catalog(ledger).matching(name).length === 0);
  const planning: Planning = earlier && !isAbandoned ? earlier : { id: generatedId('helm'), intent };
  const note = (change: Partial<Planning> & { audit?: HelmAudit }) =>
    replaceFile(ledger, record, formatJson(Object.assign(planning, change)));

  if (!planning.shape && !planning.questions) {
    const first = await shape(context, intent, { ticket: draft?.id });
    const questions: string[] = [];
    for (const question of first.questions ?? [])
      questions.push(
        await putQuestions(context, 'helm', [question], {
          free_text: true,
          follows: questions[0],
          position: questions.length,
        }),
      );
    note(questions.length > 0 ? { questions } : { shape: first });
  }
  const open: string[] = [];
  const answers = [];
  for (const id of planning.questions ?? []) {
    const [[choice], question] = [await answersTo(context, person, id), openDecision(ledger, id).text('question')];
    answers.push(`${question}\n${choice ?? 'Not answered.'}`);
    if (!choice) open.push(`Not answered: ${question}`);
  }
  const shaped = planning.shape ?? (await shape(context, intent, { answers, ticket: draft?.id }));
  note({ shape: shaped });

  const current = () =>
    (planning.tickets ?? [])
      .flatMap((name) => new Catalog(ledger).matching(name))
      .map(({ name }) => new Catalog(ledger).read(name));
  if (planning.canvas || (!planning.tickets && (request.canvas || draft || shaped.canvas))) {
    note({ canvas: planning.canvas ?? (await proposeOnCanvas(ledger, intent, shaped.tickets, draft)) });
    note({ tickets: (await ticketsFromCanvas(context, person, planning.canvas!)).map(({ name }) => name) });
  } else {
    note({
      tickets:
        planning.tickets ??
        [...(await writeDrafts(ledger, planning.id, shaped.tickets)).values()].map(({ name }) => name),
    });
    const drafts = current().filter(({ state }) => state === 'draft');
    for (const each of drafts.length > 0 && (await request.review(drafts)) ? drafts : []) {
      const { fault, isUnusable } = await tryChecks(context, each);
      if (fault) open.push(isUnusable ? `${each.id} is left in draft. ${fault}` : fault);
      if (!isUnusable) await seal(ledger, each.name).catch((error) => open.push(asHalt(error).message));
    }
  }

  const tickets = current();
  for (const { name } of context.options.goal ? tickets : []) await addToGoal(ledger, context.options.goal!, name);
  const requirements = auditOf(shaped, tickets);
  open.push(
    ...requirements
      .filter(({ criteria }) => criteria.length === 0)
      .map(({ requirement }) => `No criterion shows: ${requirement}`),
  );
  const audit = {
    tickets: tickets.map(({ id, title, state, path }) => ({ id, title, state, path })),
    requirements,
    open,
    record,
  };
  note({ audit });
  return audit;
}
