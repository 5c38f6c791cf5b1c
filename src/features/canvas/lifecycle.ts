/** A canvas from its spec to its end. Page and record change stage in one journalled step. */
import { randomBytes } from 'node:crypto';
import { expiryEffects, livePages, splitPairRepairs } from '../../core/tickets/canvas-expiry';
import { idOf, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { WritableLedger } from '../../ledger/reader/ledger';
import {
  type CanvasPage,
  movePage,
  outcomeEffect,
  pagePath,
  pagesIn,
  readOutcome,
  subjectOf,
} from '../../ledger/records/canvas-files';
import {
  advance,
  assertPending,
  CANVAS_KIND,
  Decision,
  isPlainName,
  newDecision,
  openDecision,
  saveEffect,
} from '../../ledger/records/decision';
import { commitEffects } from '../../ledger/store/journal';
import { withLedgerLock } from '../../ledger/store/lock';
import { formatJson } from '../../ledger/text/json';
import { compactTimestamp } from '../../ledger/text/stamps';
import { parseTypedJson } from '../../ledger/text/typed-json';
import { Catalog } from '../../ledger/tickets/catalog';
import { renderPage } from './page';
import { Plan } from './plan';
import { type Canvas, Spec, withDefaults } from './spec';
import { TOKEN_PREFIX } from './token';
import { answeredCanvas } from './view';

export const withCanvases = <T>(ledger: WritableLedger, change: () => T): Promise<T> =>
  withLedgerLock(ledger, () => {
    commitEffects(ledger, splitPairRepairs(ledger));
    return change();
  });

const MAX_FAULTS = 50;

/** Every fault at once, each led by its path. */
export function parseSpec(text: string): { ticket: string; canvas: Canvas } {
  const json = parseTypedJson(text, 'The spec');
  const { data, error } = Spec.safeParse(json);
  const pathOf = (keys: PropertyKey[]) =>
    keys
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
      .join('')
      .slice(1);
  const faults = (error?.issues ?? []).map(({ path, message }) => `${pathOf(path)}: ${message}`);
  if (typeof json.ticket === 'string' && !isPlainName(json.ticket))
    faults.unshift('ticket: must be a plain file stem, such as "014-export-orders"');
  if (data && faults.length === 0) return { ticket: data.ticket.replace(/\.md$/, ''), canvas: data.canvas };
  if (faults.length > MAX_FAULTS) faults.splice(MAX_FAULTS, Infinity, `and ${faults.length - MAX_FAULTS} more`);
  throw new Refusal('unreadable', ['The spec was refused, and nothing was written.', ...faults].join('\n'));
}

/** Call it inside `withCanvases`. An earlier canvas of that ticket and round expires, so that its token is dead. */
export function openCanvas(
  ledger: WritableLedger,
  ticket: string,
  proposed: Canvas,
): { decision: Decision; page: string } {
  const canvas = withDefaults(proposed);
  const [round, nonce] = [canvas.round ?? 0, randomBytes(16).toString('hex')];
  const decision = newDecision({ provider: 'html', role: 'ct2-helm', kind: CANVAS_KIND, ticket, nonce, canvas });
  const text = renderPage({ decision: decision.id, ticket, round, nonce, canvas });
  const page = pagePath('open', ticket, round);
  const earlier = livePages(ledger).filter((each) => each.ticket === ticket && each.round === round);
  commitEffects(ledger, [...expiryEffects(ledger, earlier), { do: 'write', path: page, text }, saveEffect(decision)]);
  return { decision, page };
}

export function generate(ledger: WritableLedger, spec: string): Promise<{ decision: Decision; page: string }> {
  const { ticket, canvas } = parseSpec(spec);
  return withCanvases(ledger, () => openCanvas(ledger, ticket, canvas));
}

function parseToken(text: string) {
  const refuse = (reason: string) => new Refusal('unreadable', `The token ${reason}. Copy it again from the canvas.`);
  const token = parseTypedJson(text.trim().replace(new RegExp(`^${TOKEN_PREFIX}\\s*`), ''), 'The token');
  const { decision, answer = null } = token;
  const listAt = (key: string): unknown[] => {
    const list = token[key] ?? [];
    if (Array.isArray(list) && list.every((item) => typeof item === 'string')) return list;
    throw refuse(`has ${key} that are not a list of texts`);
  };
  if (typeof decision !== 'string' || decision === '') throw refuse('names no decision');
  if (typeof answer !== 'object' || Array.isArray(answer)) throw refuse('has an answer that is not an object');
  return {
    token,
    id: decision,
    recorded: { answer, overrides: listAt('overrides'), open_items: listAt('open_items') },
  };
}

/** Records the answer in a token, once. The page, the palette and the editor's panel all end here. */
export function recover(ledger: WritableLedger, text: string): Promise<Decision> {
  const { token, id, recorded } = parseToken(text);
  return withCanvases(ledger, () => {
    const pending = assertPending(openDecision(ledger, id));
    const subject = subjectOf(pending);
    const refuse = (reason: string) => new Refusal('not-found', `${reason}, so nothing was recorded.`);
    if (!subject) throw refuse(`${id} is not a canvas`);
    if (typeof token.nonce !== 'string' || token.nonce !== pending.fields.nonce)
      throw refuse('The nonce is wrong: this token is from another canvas');
    if ((token.ticket ?? subject.ticket) !== subject.ticket || (token.round ?? subject.round) !== subject.round) {
      throw refuse(`The token is not for ${subject.ticket}, round ${subject.round}`);
    }
    const page: CanvasPage = { ...subject, stage: 'open', path: pagePath('open', subject.ticket, subject.round) };
    if (!ledger.exists(page.path)) throw refuse(`${page.path} is missing. Put it back, or generate the canvas again`);

    const { decision, effects } = advance(pending, 'answered', recorded);
    commitEffects(ledger, [...effects, movePage(ledger, page, 'answered')]);
    return decision;
  });
}

/** The pages of the one ticket that an id, slug, stem or file name stands for. That ticket need not exist yet. */
function pagesNamed(pages: CanvasPage[], query: string, what: string): CanvasPage[] {
  const name = query.replace(/\.md$/, '');
  const exact = pages.filter(({ ticket }) => ticket === name);
  const loose = pages.filter(({ ticket }) =>
    /^\d+$/.test(name) ? Number(idOf(ticket)) === Number(name) : ticket.replace(/^\d+-/, '') === name,
  );
  const found = exact.length > 0 ? exact : loose;
  const stems = [...new Set(found.map(({ ticket }) => ticket))];
  if (stems.length === 0) throw new Refusal('not-found', `"${query}" has no ${what} canvas.`);
  if (stems.length > 1)
    throw new Refusal('ambiguous', `"${query}" matches the canvases of ${stems.join(' and ')}. Name one in full.`);
  return found;
}

/** Call it inside `withCanvases`. Returns where the pages now are. */
export function filePages(ledger: WritableLedger, pages: CanvasPage[], stem: string): string[] {
  const effects = pages.reduce<ReturnType<typeof movePage>[]>(
    (moves, page) => [...moves, movePage(ledger, page, `sealed/${stem}`, moves)],
    [],
  );
  commitEffects(ledger, effects);
  return effects.flatMap((effect) => (effect.do === 'rename' ? effect.to : []));
}

/** Files a sealed ticket's answered canvases as its plan evidence. */
export function sealCanvas(ledger: WritableLedger, query: string): Promise<string[]> {
  return withCanvases(ledger, () => {
    const pages = pagesNamed(pagesIn(ledger, 'answered'), query, 'answered');
    const stem = pages[0]!.ticket;
    if (!new Catalog(ledger).withId(idOf(stem)).some(({ name, state }) => name === `${stem}.md` && state !== 'draft')) {
      throw new Refusal('wrong-state', `There is no sealed ticket ${stem}.md. Run "ct2 seal ${idOf(stem)}" first.`);
    }
    return filePages(ledger, pages, stem);
  });
}

/** Retires a ticket's open and answered canvases. Returns how many there were. */
export function expireCanvas(ledger: WritableLedger, query: string): Promise<number> {
  return withCanvases(ledger, () => {
    const pages = pagesNamed(livePages(ledger), query, 'open or answered');
    commitEffects(ledger, expiryEffects(ledger, pages));
    return pages.length;
  });
}

/** Takes a confirmed canvas back, until one of its tickets is sealed. Returns the plan that was confirmed, to go on from. */
export function reopenCanvas(ledger: WritableLedger, id: string): Promise<Plan> {
  return withCanvases(ledger, () => {
    const { decision, view, answer } = answeredCanvas(new Catalog(ledger), id);
    const sealed = view.drafts.find(({ place }) => place && place.state !== 'draft');
    if (sealed)
      throw new Refusal(
        'wrong-state',
        `${sealed.name} is sealed already, so this plan stays as it is. Edit the ticket instead.`,
      );
    const { ticket, round, canvas } = view;
    const nonce = randomBytes(16).toString('hex');
    const kept = Object.entries(decision.fields).filter(
      ([key]) => !['answer', 'answered_at', 'overrides', 'open_items'].includes(key),
    );
    const { drafts, earlier = [] } = readOutcome(ledger, decision);
    commitEffects(ledger, [
      saveEffect(new Decision(id, 'pending', { ...Object.fromEntries(kept), nonce, status: 'pending' })),
      {
        do: 'write',
        path: pagePath('open', ticket, round),
        text: renderPage({ decision: id, ticket, round, nonce, canvas }),
      },
      { do: 'remove', path: pagePath('answered', ticket, round) },
      { do: 'write', path: paths.decision('audit', `${id}-${compactTimestamp()}`), text: formatJson(decision.fields) },
      outcomeEffect(decision, { drafts: [], settled: {}, earlier: [...new Set([...earlier, ...drafts])] }),
      { do: 'remove', path: decision.path },
    ]);
    return answer.plan;
  });
}
