/** From an answered canvas to its drafts. */
import {
  assertReadable,
  hasRecords,
  type NewTicket,
  nextId,
  readTemplate,
  renderDraft,
  slugOf,
  titleFault,
} from '../../core/tickets/create';
import { problemsOf } from '../../core/tickets/gate-check';
import { draftChecks } from '../../core/tickets/sealing/seal-gate';
import { idOf } from '../../ledger/model/paths';
import { errorsIn, inFile, Refusal, withoutRepeats } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { outcomeEffect, readOutcome } from '../../ledger/records/canvas-files';
import { listDecisions } from '../../ledger/records/decision';
import { commitEffects, type Effect } from '../../ledger/store/journal';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { unbindable } from '../../ledger/tickets/criteria';
import { readTicket, Ticket, ticketFile } from '../../ledger/tickets/ticket';
import { oneLine } from '../../system/terminal-text';
import { hintsOf } from '../board/ticket-view';
import { withCanvases } from './lifecycle';
import { filled, keptCriteria, ownerOf, type Plan, type PlannedTicket, planOf, waitsFor } from './plan';
import { archivePathOf, type Rendered, rewriteDraft } from './rewrite';
import type { Canvas } from './spec';
import { answeredCanvas } from './view';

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

/** An answer cannot be changed, so a check that cannot be bound must not stop the drafts. It is an open item instead. */
const withBindableChecks = (draft: NewTicket): NewTicket => ({
  ...draft,
  criteria: draft.criteria?.map(({ text, commands = [] }) => ({
    text,
    commands: commands.filter((command) => !unbindable(command)),
  })),
});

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
    const gate = hintsOf(draft, withoutRepeats(errorsIn(problemsOf(draftChecks(catalog, draft))))).map(
      ({ field, message }) =>
        field === 'context' && message.startsWith('Say') ? 'Say in the Note why this is needed.' : message,
    );
    return [...new Set([...faults.flatMap((fault) => fault ?? []), ...gate])];
  };
  return Object.fromEntries(plan.tickets.map((proposal) => [proposal.key, gateOf(proposal)]));
}

/** The drafts that earlier canvases of a ticket made, and that are drafts still. */
const earlierDrafts = (ledger: Ledger, stem: string): string[] =>
  listDecisions(ledger, ['answered', 'expired'])
    .filter((decision) => decision.text('ticket') === stem)
    .map((decision) => readOutcome(ledger, decision))
    .flatMap(({ drafts, earlier = [] }) => [...drafts.slice(1), ...earlier.filter((name) => name !== `${stem}.md`)])
    .filter((name) => ledger.exists(ticketFile('draft', name).path));

/** The first proposal takes the name that the canvas gives, unless its id has gone to another ticket. */
function namesFor(catalog: Catalog, stem: string, proposals: PlannedTicket[]): string[] {
  const { ledger } = catalog;
  const holders = catalog.withId(idOf(stem));
  if (holders.some(({ name, state }) => name === `${stem}.md` && state !== 'draft'))
    throw new Refusal('wrong-state', `${stem} was sealed before this plan. Revise it first, or discard the canvas.`);
  const isOwn =
    holders.length === 0
      ? /^\d+(-|$)/.test(stem) && !hasRecords(ledger, idOf(stem))
      : holders.every(({ name }) => name === `${stem}.md`);
  const reusable = new Set(earlierDrafts(ledger, stem));
  let last = isOwn ? idOf(stem) : undefined;
  return proposals.map(({ title }, index) => {
    if (index === 0 && isOwn) return `${stem}.md`;
    const ending = `-${slugOf(oneLine(title))}.md`;
    const earlier = [...reusable].find((name) => name === idOf(name) + ending);
    return earlier && reusable.delete(earlier) ? earlier : (last = nextId(ledger, last)) + ending;
  });
}

export interface Drafted {
  /** File names, in the order of the proposals. */
  drafts: string[];
  /** For each draft that was there already, where its old text is. */
  archived: Record<string, string>;
}

/** Writes a draft for each proposal, all or none, and once only. */
export function createDrafts(ledger: WritableLedger, id: string): Promise<Drafted> {
  return withCanvases(ledger, () => {
    const catalog = new Catalog(ledger);
    const { decision, view, answer } = answeredCanvas(catalog, id);
    if (view.drafts.some(({ place }) => place))
      throw new Refusal('conflict', `Its tickets exist already: ${view.drafts.map(({ name }) => name).join(', ')}.`);
    const { canvas } = view;
    // A canvas with no split is one ticket.
    const whole = { key: '', title: canvas.title ?? view.ticket, size: '', items: [], files: [], dependsOn: [] };
    const tickets = (answer.plan.tickets.length > 0 ? answer.plan.tickets : [whole]).map((each) => ({
      ...each,
      title: each.title.trim() || whole.title,
    }));
    const names = namesFor(catalog, view.ticket, tickets);
    const ids = new Map(tickets.map(({ key }, index) => [key, idOf(names[index]!)]));
    const template = readTemplate(ledger);
    const archived: Drafted['archived'] = {};

    const effects = names.flatMap((name, index): Effect[] => {
      const file = ticketFile('draft', name);
      const render = (plan: Plan): Rendered => {
        const draft = withBindableChecks(newTicketFor(canvas, plan, plan.tickets[index] ?? whole, ids));
        return { draft, ticket: new Ticket(file, renderDraft(template, file.id, draft)) };
      };
      const planned = render({ ...answer.plan, tickets });
      assertReadable(planned.ticket);
      const old = readTicket(ledger, file);
      if (!old)
        return [{ do: 'create', path: file.path, text: setFields(planned.ticket.text, { canvas: decision.id }) }];
      if (old.fault)
        throw new Refusal('unreadable', `${name} is in the way, and cannot be read.`, inFile(old.path, [old.fault]));

      const text = rewriteDraft(old, planned, canvas.from_draft && index === 0 ? render(planOf(canvas)) : undefined);
      return [
        { do: 'create', path: (archived[name] = archivePathOf(old)), text: old.text },
        { do: 'write', path: old.path, text: setFields(text, { updated: timestamp(), canvas: decision.id }) },
      ];
    });
    commitEffects(ledger, [...effects, outcomeEffect(decision, { ...readOutcome(ledger, decision), drafts: names })]);
    return { drafts: names, archived };
  });
}
