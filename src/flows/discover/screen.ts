/** Which of an agent's candidates become tickets. The agent judges value; everything that can be checked is checked here. */
import nodePath from 'node:path';
import * as z from 'zod/mini';
import { takeManifest } from '../../core/git/files/manifest';
import { sharedEntries, touchedBy } from '../../core/tickets/touched-files';
import type { Ledger } from '../../ledger/reader/ledger';
import { listSome, splitLines } from '../../ledger/text/lines';
import { Catalog } from '../../ledger/tickets/catalog';
import { listDropped } from '../../ledger/tickets/dropped';
import { wayInside } from '../../system/files';
import { KINDS, Proposal, sealFaults } from '../plan/proposals';

export const LIMITS = { entries: 8, files: 25, criteria: 6 };
const SAME_TITLE = 0.7;
const MAX_SOURCE_BYTES = 16 * 1024 * 1024;

const Evidence = z.object({
  file: z.optional(z.string()),
  line: z.optional(z.int()),
  url: z.optional(z.string()),
  note: z.string(),
});
export const Candidate = z.extend(Proposal, { evidence: z.array(Evidence), kind: z.optional(z.enum(KINDS)) });
export type Candidate = z.infer<typeof Candidate>;

export interface Bounds {
  /** Files, folders or globs. Empty for the whole project. */
  within: string[];
  /** The hosts or addresses that may be cited. */
  sources: string[];
  needsCheck: boolean;
}

export interface Rejection {
  kind: 'duplicate' | 'overlap' | 'evidence' | 'scope' | 'quality';
  reason: string;
}

/** Why a file and line in a folder are not real, if they are not. */
export function citationFault(
  ledger: Ledger,
  cwd: string,
  { file = '', line }: { file?: string; line?: number },
): string | undefined {
  const way = wayInside(cwd, nodePath.resolve(cwd, file));
  const text = way ? ledger.readIfAble(nodePath.join(cwd, way), MAX_SOURCE_BYTES) : undefined;
  if (text === undefined) return `There is no file ${file}.`;
  const { length } = splitLines(text.replace(/\r?\n$/, ''));
  return line === undefined || (line >= 1 && line <= length) ? undefined : `${file} has no line ${line}.`;
}

export const outside = (within: string[], files: string[]): string[] =>
  within.length > 0 ? files.filter((file) => !touchedBy(within)(file)) : [];

const wordsOf = (title: string): Set<string> =>
  new Set(
    (
      title
        .toLowerCase()
        .replace(/^\w+:/, '')
        .match(/[\p{L}\p{N}]+/gu) ?? []
    ).filter((word) => !/^(a|an|the|to|of|in|for|on)$/.test(word)),
  );

export function isSameTitle(a: string, b: string): boolean {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const common = [...ours].filter((word) => theirs.has(word)).length;
  return a === b || common / (ours.size + theirs.size - common) >= SAME_TITLE;
}

function isAllowed(sources: string[], url: string): boolean {
  const { host = '', pathname = '' } = URL.canParse(url) ? new URL(url) : {};
  const under = (source: string) => `${source.replace(/^\w+:\/\//, '').replace(/\/$/, '')}/`;
  return host !== '' && sources.some((source) => `${host}${pathname}/`.startsWith(under(source)));
}

export class Screen {
  /** All that has been done, planned or given up. Only what is still open has `files`. */
  private readonly known: { name: string; title: string; files: string[] }[];

  constructor(
    private readonly ledger: Ledger,
    private readonly bounds: Bounds,
    planned: Proposal[] = [],
  ) {
    this.known = [
      ...planned.map(({ title, touched_files }) => ({ name: `"${title}"`, title, files: touched_files })),
      ...Array.from(new Catalog(ledger).tickets(), ({ id, state, title, touchedFiles }) => ({
        name: `${id} (${state})`,
        title,
        files: state === 'done' ? [] : touchedFiles,
      })),
      ...listDropped(ledger).map(({ id, title }) => ({ name: `${id} (dropped)`, title, files: [] })),
    ];
  }

  /** A candidate that passes is from then on among those that later ones must keep clear of. */
  async judge(candidate: Candidate, cwd: string): Promise<Rejection | undefined> {
    const { title, touched_files: files } = candidate;
    const checks: [Rejection['kind'], () => string | undefined | Promise<string | undefined>][] = [
      [
        'duplicate',
        () => this.known.flatMap((each) => (isSameTitle(each.title, title) ? `It repeats ${each.name}.` : []))[0],
      ],
      ['evidence', () => this.evidenceFault(candidate, cwd)],
      ['quality', () => this.qualityFault(candidate)],
      ['scope', () => this.scopeFault(candidate, cwd)],
      [
        'overlap',
        () =>
          this.known.flatMap((each) =>
            sharedEntries(files, each.files).map((file) => `${each.name} touches ${file} too.`),
          )[0],
      ],
    ];
    for (const [kind, check] of checks) {
      const reason = await check();
      if (reason) return { kind, reason };
    }
    this.known.push({ name: `"${title}"`, title, files });
    return undefined;
  }

  private evidenceFault({ evidence }: Candidate, cwd: string): string | undefined {
    if (!evidence.some(({ file, line }) => file && line))
      return 'It cites no file and line of the project, so it is speculation.';
    const faults = evidence.flatMap((each) => [
      each.file ? citationFault(this.ledger, cwd, each) : undefined,
      each.url && !isAllowed(this.bounds.sources, each.url) ? `${each.url} is not an allowed source.` : undefined,
    ]);
    return faults.find(Boolean);
  }

  private qualityFault(candidate: Candidate): string | undefined {
    const isUnchecked = this.bounds.needsCheck && !candidate.criteria.some(({ check }) => check?.trim());
    return sealFaults(this.ledger, candidate)[0] ?? (isUnchecked ? 'No criterion has a check.' : undefined);
  }

  private async scopeFault({ touched_files: entries, criteria }: Candidate, cwd: string): Promise<string | undefined> {
    const strays = outside(this.bounds.within, entries);
    if (strays.length > 0) return `${listSome(strays)} lies outside ${this.bounds.within.join(', ')}.`;
    if (entries.length > LIMITS.entries || criteria.length > LIMITS.criteria)
      return `It is too broad: ${LIMITS.entries} touched paths and ${LIMITS.criteria} criteria are the most.`;
    const { length } = Object.keys(await takeManifest(cwd, entries));
    return length > LIMITS.files
      ? `It is too broad: its paths cover ${length} files, and ${LIMITS.files} are the most.`
      : undefined;
  }
}

export const citations = ({ evidence }: Candidate): string[] =>
  evidence.map(
    ({ file, line, url, note }) =>
      `${[file && `${file}${line ? `:${line}` : ''}`, url].filter(Boolean).join(', ')}: ${note}`,
  );
