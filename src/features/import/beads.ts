/** Reads the `issues.jsonl` of beads: one issue on each line. */

import * as z from 'zod/mini';
import { Refusal } from '../../ledger/model/problem';
import { PRIORITIES } from '../../ledger/model/vocabulary';
import { Ledger } from '../../ledger/reader/ledger';
import { parseObject } from '../../ledger/text/json';
import { splitLines } from '../../ledger/text/lines';
import { constraintsIn, criteriaIn, filesIn, itemsOf } from './free-text';
import { isCancelledStatus, isFinishedStatus, MAX_SOURCE_BYTES, type ForeignTask, type Source } from './task';

const text = () => z.catch(z.optional(z.string()), undefined);
const Issue = z.object({
  id: z.string(),
  title: z.string(),
  description: text(),
  design: text(),
  notes: text(),
  acceptance_criteria: text(),
  status: text(),
  issue_type: text(),
  priority: z.catch(z.optional(z.int()), undefined),
  labels: z.catch(z.nullish(z.array(z.string())), undefined),
  dependencies: z.nullish(z.array(z.object({ depends_on_id: z.string(), type: text() }))),
});
type Issue = z.infer<typeof Issue>;

/** beads keeps its own workings as issues too. */
const NOT_WORK = /^(message|merge-request|molecule|gate|agent|role|rig|convoy|event)$/;

const linksOf = ({ dependencies }: Issue, kind: string): string[] =>
  (dependencies ?? []).flatMap(({ depends_on_id, type = 'blocks' }) => (type === kind ? depends_on_id : []));

export function readBeads(ledger: Ledger, path: string): Source {
  const warnings: string[] = [];
  // Of two lines with one id, the later is the newer.
  const issues = new Map<string, Issue>();
  splitLines(ledger.read(path, MAX_SOURCE_BYTES) ?? '').forEach((line, at) => {
    const issue = Issue.safeParse(parseObject(line)).data;
    if (issue && !NOT_WORK.test(issue.issue_type ?? '')) issues.set(issue.id, issue);
    else if (!issue && line.trim() !== '')
      warnings.push(`Line ${at + 1} was left out. It is not an issue with an id and a title.`);
  });
  if (issues.size === 0)
    throw new Refusal('not-found', `${path} holds no beads issue. Each line is a JSON object with an id and a title.`);
  const children = new Map<string, string[]>();
  for (const issue of issues.values())
    for (const parent of linksOf(issue, 'parent-child'))
      children.set(parent, [...(children.get(parent) ?? []), issue.id]);

  const tasks = [...issues.values()].map((issue): ForeignTask => {
    const { id, title, description = '', design = '', notes = '', status, priority } = issue;
    const prose = `${description}\n\n${design}`;
    const parents = linksOf(issue, 'parent-child').map(
      (parent) => `Part of ${parent}: ${issues.get(parent)?.title ?? ''}`,
    );
    return {
      key: id,
      isFinished: isFinishedStatus(status),
      isCancelled: isCancelledStatus(status),
      // An epic is done after its parts.
      dependsOn: [...linksOf(issue, 'blocks'), ...(children.get(id) ?? [])],
      draft: {
        title,
        priority:
          priority === undefined ? undefined : PRIORITIES[Math.max(0, Math.min(priority, PRIORITIES.length - 1))],
        labels: issue.labels ?? undefined,
        requirements: [title],
        constraints: constraintsIn(prose),
        context: [description, design, notes, ...parents].filter(Boolean).join('\n\n'),
        criteria: [...itemsOf(issue.acceptance_criteria), ...criteriaIn(prose)].map((each) => ({ text: each })),
        touchedFiles: filesIn([title, prose]),
      },
    };
  });
  return { path, tasks, warnings };
}
