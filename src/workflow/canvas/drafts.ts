/** From an answered canvas to sealed tickets. */
import type { Ledger } from '../../ledger/ledger';
import { idOf, paths } from '../../ledger/paths';
import { errorsIn, inFile, Refusal, withoutRepeats } from '../../ledger/problem';
import { outcomeEffect, pagesIn, readOutcome } from '../../ledger/records/canvas-files';
import { type Decision, openDecision } from '../../ledger/records/decision';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { replaceFile } from '../../ledger/store/disk';
import { asProse } from '../../ledger/text/body';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { applyEdits, splitLines } from '../../ledger/text/lines';
import { compactTimestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { unbindable } from '../../ledger/tickets/criteria';
import { readTicket, Ticket, ticketFile } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import { problemsOf } from '../gates/check';
import { draftChecks } from '../gates/seal-gate';
import { seal } from '../moves/seal';
import {
  assertReadable,
  hasRecords,
  type NewTicket,
  nextId,
  readTemplate,
  renderDraft,
  slugOf,
  titleFault,
} from '../tickets/create';
import { filePages, withCanvases } from './lifecycle';
import { filled, keptCriteria, ownerOf, type Plan, type PlannedTicket, waitsFor } from './plan';
import type { Canvas } from './spec';
import { type CanvasView, viewOf } from './view';

const SIZES = ['small', 'medium', 'large'];

/** `ids` maps proposals to their tickets. Any other dependency is taken for an existing ticket. */
function newTicketFor(canvas: Canvas, plan: Plan, proposal: PlannedTicket, ids: Map<string, string>): NewTicket {
  const { summary, quote } = canvas.interpretation ?? {};
  const reading = (plan.interpretation === 'needs-fix' && plan.correction.trim()) || summary;
  const context = [
    reading,
    quote && `As it was asked: "${quote}"`,
    plan.dependency && `Dependencies: ${plan.dependency}`,
    plan.note,
  ];
  const size = proposal.size.trim().toLowerCase();
  return {
    title: proposal.title,
    priority: plan.priority,
    size: SIZES.includes(size) ? size : undefined,
    requirements: filled(proposal.items),
    constraints: filled([
      ...plan.constraints.map(({ label, text }) => filled([label, text]).join(': ')),
      ...plan.scope.map(({ label, state }) => (state === 'out' && label.trim() ? `Out of scope: ${label}` : '')),
    ]),
    context: filled(context.map((part) => part || '')).join('\n\n'),
    criteria: keptCriteria(plan)
      .filter((criterion) => ownerOf(plan, criterion) === proposal.key)
      .map(({ text, check }) => ({ text, commands: filled([check]) })),
    touchedFiles: filled(proposal.files),
    dependsOn: filled(proposal.dependsOn).flatMap((key) =>
      plan.tickets.some((each) => each.key === key) ? (ids.get(key) ?? []) : key,
    ),
  };
}

/** The seal gate of each proposal as it stands, by its key. The real gate runs on the draft that it would become. */
export function previewGates(catalog: Catalog, canvas: Canvas, plan: Plan): Record<string, string[]> {
  const template = readTemplate(catalog.ledger);
  const gateOf = (proposal: PlannedTicket): string[] => {
    const { criteria = [], ...rest } = newTicketFor(canvas, plan, proposal, new Map());
    const cycle = waitsFor(plan.tickets, proposal.key, proposal.key)
      ? 'It waits for itself, through its dependencies. Remove one.'
      : undefined;
    const faults = [
      titleFault(proposal.title),
      cycle,
      ...criteria.flatMap(({ commands = [] }) => commands.map(unbindable)),
    ];
    const draft = new Ticket(
      ticketFile('draft', 'proposal.md'),
      renderDraft(template, 'proposal', { ...rest, criteria: criteria.map(({ text }) => ({ text })) }),
    );
    const gate = withoutRepeats(errorsIn(problemsOf(draftChecks(catalog, draft)))).map(({ message }) => message);
    return [...new Set([...faults.flatMap((fault) => fault ?? []), ...gate])];
  };
  return Object.fromEntries(plan.tickets.map((proposal) => [proposal.key, gateOf(proposal)]));
}

function answeredCanvas(
  catalog: Catalog,
  id: string,
): { decision: Decision; view: CanvasView; answer: NonNullable<CanvasView['answer']> } {
  const decision = openDecision(catalog.ledger, id);
  const view = viewOf(catalog, decision);
  if (view.stage === 'answered' && view.answer) return { decision, view, answer: view.answer };
  throw new Refusal(
    'wrong-state',
    `This canvas is ${view.stage}. Only one that is confirmed and not yet sealed can be worked on.`,
  );
}

/** The first proposal takes the name that the canvas gives, unless its id has gone to another ticket. */
function namesFor(catalog: Catalog, stem: string, proposals: PlannedTicket[]): string[] {
  const { ledger } = catalog;
  const holders = catalog.withId(idOf(stem));
  const isOwn =
    holders.length === 0
      ? /^\d+(-|$)/.test(stem) && !hasRecords(ledger, idOf(stem))
      : holders.every(({ name, state }) => name === `${stem}.md` && state === 'draft');
  let last = isOwn ? idOf(stem) : undefined;
  return proposals.map(({ title }, index) =>
    index === 0 && isOwn ? `${stem}.md` : `${(last = nextId(ledger, last))}-${slugOf(oneLine(title))}.md`,
  );
}

/** A draft that is planned again keeps its frontmatter. Its old text goes to the archive. */
function rewriteEffects(old: Ticket, template: string, render: (template: string) => string): Effect[] {
  const [head, { lines, front }] = [old.lines.slice(0, old.front.closeLine), new Ticket(old, template)];
  const emptied = setFields(
    [...head, ...lines.slice(front.closeLine)].join('\n'),
    old.front.field('depends-on') ? { 'depends-on': [] } : {},
  );
  const text = setFields(render(emptied), { created: old.front.literal('created') ?? 'null' });
  return [
    { do: 'create', path: `${paths.archive}/${compactTimestamp()}-${old.id}/${old.name}`, text: old.text },
    { do: 'write', path: old.path, text },
  ];
}

/** Writes a draft for each proposal, all or none, and once only. Returns their file names. */
export function createDrafts(ledger: Ledger, id: string): Promise<string[]> {
  return withCanvases(ledger, () => {
    const catalog = new Catalog(ledger);
    const { decision, view, answer } = answeredCanvas(catalog, id);
    if (view.drafts.some(({ place }) => place))
      throw new Refusal('conflict', `Its tickets exist already: ${view.drafts.map(({ name }) => name).join(', ')}.`);
    const { plan } = answer;
    // A canvas with no split is one ticket.
    const whole = { key: '', title: view.canvas.title ?? view.ticket, size: '', items: [], files: [], dependsOn: [] };
    const tickets = (plan.tickets.length > 0 ? plan.tickets : [whole]).map((each) => ({
      ...each,
      title: each.title.trim() || whole.title,
    }));
    const names = namesFor(catalog, view.ticket, tickets);
    const ids = new Map(tickets.map(({ key }, index) => [key, idOf(names[index]!)]));
    const template = readTemplate(ledger);

    const effects = tickets.flatMap((proposal, index): Effect[] => {
      const file = ticketFile('draft', names[index]!);
      const draft = newTicketFor(view.canvas, { ...plan, tickets }, proposal, ids);
      // An answer cannot be changed, so a check that cannot be bound must not stop the drafts. The gate has shown it.
      const criteria = draft.criteria?.map(({ text, commands = [] }) => ({
        text,
        commands: commands.filter((command) => !unbindable(command)),
      }));
      const render = (from: string) =>
        setFields(renderDraft(from, file.id, { ...draft, criteria }), { canvas: decision.id });
      assertReadable(new Ticket(file, render(template)));
      const old = readTicket(ledger, file);
      if (old?.fault)
        throw new Refusal(
          'unreadable',
          `${old.name} is in the way, and cannot be read.`,
          inFile(old.path, [old.fault]),
        );
      return old ? rewriteEffects(old, template, render) : [{ do: 'create', path: file.path, text: render(template) }];
    });
    commitEffects(ledger, [...effects, outcomeEffect(decision, { ...readOutcome(ledger, decision), drafts: names })]);
    return names;
  });
}

/** With a note the open item is resolved, and without one waived. `item` counts from 0. */
export function settleOpenItem(ledger: Ledger, id: string, item: number, note?: string): Promise<void> {
  return withCanvases(ledger, () => {
    const { decision, answer } = answeredCanvas(new Catalog(ledger), id);
    if (!answer.openItems[item])
      throw new Refusal('not-found', `This canvas has ${answer.openItems.length} open items, and no item ${item + 1}.`);
    const outcome = readOutcome(ledger, decision);
    commitEffects(ledger, [
      outcomeEffect(decision, {
        ...outcome,
        settled: { ...outcome.settled, [item]: { note: note?.trim() || undefined } },
      }),
    ]);
  });
}

const SETTLED = 'Settled on the Canvas';

/** Whoever builds a ticket reads the ticket, so what was decided late goes there too. */
function noteResolutions(ledger: Ledger, ticket: Ticket, notes: string[]): void {
  if (notes.length === 0 || ticket.body.section(SETTLED)) return;
  const edit = { line: splitLines(ticket.text).length + 1, remove: 0, insert: ['', `## ${SETTLED}`, ...notes] };
  replaceFile(ledger, ticket.path, applyEdits(ticket.text, [edit]), ticket.text);
}

/** Seals a canvas's drafts and files it as their plan evidence. Nothing is sealed unless all can be, and it can be run again. */
export async function sealPlan(ledger: Ledger, id: string): Promise<{ tickets: string[]; pages: string[] }> {
  const { view, drafts } = await withCanvases(ledger, () => {
    const catalog = new Catalog(ledger);
    const { view, answer } = answeredCanvas(catalog, id);
    const problems = view.drafts.flatMap(({ place, problems }) => (place ? inFile(place.path, problems) : []));
    if (view.waitingFor.length > 0)
      throw new Refusal('gate', `The canvas cannot be sealed yet. ${view.waitingFor.join(' ')}`, problems);
    const notes = answer.openItems.flatMap(({ text, settled }) =>
      settled?.note ? `- ${asProse(oneLine(`${text}: ${settled.note}`))}` : [],
    );
    const drafts = view.drafts
      .filter(({ place }) => place?.state === 'draft')
      .map(({ name }) => catalog.open(name, ['draft']));
    for (const draft of drafts) noteResolutions(ledger, draft, notes);
    return { view, drafts };
  });

  for (const { name } of drafts) await seal(ledger, name);
  const tickets = view.drafts.filter(({ place }) => place).map(({ name }) => name);
  const pages = await withCanvases(ledger, () => {
    const answered = pagesIn(ledger, 'answered').filter(
      ({ ticket, round }) => ticket === view.ticket && round === view.round,
    );
    return filePages(ledger, answered, tickets[0]!.replace(/\.md$/, ''));
  });
  return { tickets, pages };
}
