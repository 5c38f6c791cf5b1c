/** Findings as comments on lines of the diff. GitHub refuses a whole review for one line that is outside it. */
import path from 'node:path';
import * as z from 'zod/mini';
import type { Config } from '../../ledger/config/config';
import type { Finding } from '../../ledger/records/sidecar';
import type { Address } from '../../system/gh';
import { Git } from '../../system/git';
import type { GitHubContext } from './pull-request';
import { blocks, fitted, marker, publicText } from './text';

export const FINDING_MARKER = marker('finding');

export interface InlineComment {
  path: string;
  line: number;
  side: 'RIGHT';
  body: string;
}

/** A binary or very large file has no patch. */
const ChangedFile = z.object({ filename: z.string(), patch: z.nullish(z.string()) });
const HUNK = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm;
const SUGGESTION = /^suggestion:[ \t]*\|[ \t]*\n((?: {2}.*(?:\n|$)|\n)+)/m;
const MAX_SUGGESTION_LENGTH = 20_000;

const isInPatch = (patch: string, line: number): boolean =>
  [...patch.matchAll(HUNK)].some(
    ([, start, count = 1]) => line >= Number(start) && line < Number(start) + Number(count),
  );

function commentBody(config: Config, { severity, title, detail }: Finding): string {
  const code = SUGGESTION.exec(detail)?.[1]!.replace(/^ {2}/gm, '').trimEnd();
  const prose = publicText(config, `**[${severity}] ${title}**\n\n${detail.replace(SUGGESTION, '')}`);
  // One click commits a suggestion, so one that would be cut or masked is not offered.
  if (!code || fitted(code, MAX_SUGGESTION_LENGTH) !== code) return blocks(FINDING_MARKER, prose);
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return blocks(FINDING_MARKER, prose, `${fence}suggestion\n${code}\n${fence}`);
}

export async function inlineComments(
  { ledger, github }: GitHubContext,
  pr: Address,
  findings: Finding[],
): Promise<InlineComment[]> {
  if (findings.length === 0) return [];
  const files = await github.list(pr, `pulls/${pr.number}/files`, ChangedFile);
  // A finding names its file from the project, which may be a subfolder of the repository.
  const prefix = (await new Git(ledger.project).ask('rev-parse', '--show-prefix')) ?? '';
  return findings.flatMap((finding) => {
    const { file = '', line = 0 } = finding;
    const name = path.posix.join(prefix, file.replaceAll('\\', '/'));
    const patch = files.find(({ filename }) => filename === name)?.patch ?? '';
    return isInPatch(patch, line) ? { path: name, line, side: 'RIGHT', body: commentBody(ledger.config, finding) } : [];
  });
}
