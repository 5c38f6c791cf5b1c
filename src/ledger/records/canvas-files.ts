/** A canvas is a decision record and a page. No one reads a page's text: its name and place are its state. */
import * as z from 'zod/mini';
import { paths } from '../model/paths';
import type { Ledger } from '../reader/ledger';
import type { Effect } from '../store/journal';
import { formatJson } from '../text/json';
import { type ShapeOf, shapeReader } from '../text/shape';
import { type Decision, isPlainName, listDecisions } from './decision';

export type CanvasStage = 'open' | 'answered' | 'sealed' | 'expired';

export interface CanvasPage {
  /** The stem of the ticket that it plans. */
  ticket: string;
  round: number;
  stage: CanvasStage;
  path: string;
}

export const MAX_PAGE_BYTES = 16 * 1024 * 1024;

const PAGE_NAME = /^(.+)-r(\d+)(?:\.\d+)?\.canvas\.html$/;

export const pagePath = (folder: string, ticket: string, round: number, copy = 1): string =>
  `${paths.canvases}/${folder}/${ticket}-r${round}${copy > 1 ? `.${copy}` : ''}.canvas.html`;

/** `folder` is a stage or, for sealed pages, `sealed/TICKET`. */
export const pagesIn = (ledger: Ledger, folder: string): CanvasPage[] =>
  ledger
    .list(`${paths.canvases}/${folder}`)
    .sort()
    .flatMap((name) => {
      const [, ticket, round] = PAGE_NAME.exec(name) ?? [];
      return ticket
        ? {
            ticket,
            round: Number(round),
            stage: folder.split('/')[0] as CanvasStage,
            path: `${paths.canvases}/${folder}/${name}`,
          }
        : [];
    });

/** A page that is there already is kept, and this one gets a number. `taken` are names that the same change will fill. */
export function movePage(
  ledger: Ledger,
  { ticket, round, path }: CanvasPage,
  folder: string,
  taken: Effect[] = [],
): Effect {
  for (let copy = 1; ; copy++) {
    const to = pagePath(folder, ticket, round, copy);
    if (!ledger.exists(to) && !taken.some((effect) => effect.do === 'rename' && effect.to === to))
      return { do: 'rename', path, to };
  }
}

/** The ticket and round that a canvas record names, if they can be part of a file name. */
export function subjectOf(decision: Decision): Pick<CanvasPage, 'ticket' | 'round'> | undefined {
  const ticket = decision.text('ticket');
  const round = (decision.fields.canvas as { round?: unknown } | null | undefined)?.round ?? 0;
  return decision.isCanvas && ticket && isPlainName(ticket) && Number.isSafeInteger(round)
    ? { ticket, round: round as number }
    : undefined;
}

export function isAbout(decision: Decision, page: Pick<CanvasPage, 'ticket' | 'round'>): boolean {
  const subject = subjectOf(decision);
  return subject?.ticket === page.ticket && subject.round === page.round;
}

/** Those that are confirmed, and neither sealed nor expired. */
export function confirmedCanvases(ledger: Ledger): Decision[] {
  const pages = pagesIn(ledger, 'answered');
  const answered = pages.length > 0 ? listDecisions(ledger, ['answered']) : [];
  return pages.flatMap((page) => answered.findLast((decision) => isAbout(decision, page)) ?? []);
}

/** What came of an answer. It is kept apart, since an answered record never changes. */
const parseOutcome = shapeReader(() =>
  z.object({
    /** File names, in the order of the proposals. */
    drafts: z.array(z.string()),
    /** Those that were made before the canvas was reopened. */
    earlier: z.optional(z.array(z.string())),
    /** By the open item's position. No note means that it was waived. */
    settled: z.record(z.string(), z.object({ note: z.optional(z.string()) })),
  }),
);
export type CanvasOutcome = ShapeOf<typeof parseOutcome>;

export const readOutcome = (ledger: Ledger, { id }: Decision): CanvasOutcome =>
  parseOutcome(ledger.readIfAble(paths.canvasOutcome(id))) ?? { drafts: [], settled: {} };

export const outcomeEffect = ({ id }: Decision, outcome: CanvasOutcome): Effect => ({
  do: 'write',
  path: paths.canvasOutcome(id),
  text: formatJson(outcome),
});
