/** Reads the folder of Backlog.md: one Markdown file for each task. */
import nodePath from 'node:path';
import { isTicketName } from '../../ledger/model/listing';
import { Refusal } from '../../ledger/model/problem';
import { isOneOf, PRIORITIES } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { Body, bulletsOf } from '../../ledger/text/body';
import { Frontmatter } from '../../ledger/text/frontmatter';
import { splitLines } from '../../ledger/text/lines';
import { SECTIONS } from '../../ledger/tickets/ticket';
import { constraintsIn, filesIn } from './free-text';
import type { ForeignTask, Source } from './task';
import { isCancelledStatus, isFinishedStatus } from './task';

const SHELVES = ['tasks', 'drafts', 'completed'];
const NOTED_FIELDS = {
  labels: 'Labels',
  milestone: 'Milestone',
  parent_task_id: 'Part of',
  references: 'References',
  documentation: 'Documentation',
};

/** It writes one id as `TASK-7`, `task-007` or `7`. */
const keyOf = (id: string): string =>
  id
    .toUpperCase()
    .replace(/^(?=\d)/, 'TASK-')
    .replace(/(?<=[-.])0+(?=\d)/g, '');

function readTask(text: string, isShelvedAsFinished: boolean): ForeignTask {
  const lines = splitLines(text);
  const front = new Frontmatter(lines);
  const [id, title] = [front.text('id'), front.literal('title')];
  if (!id || !title) throw new Refusal('unreadable', front.fault?.message ?? 'It needs an id and a title.');

  const body = new Body(lines, front.closeLine);
  const section = body.section(SECTIONS.criteria);
  const criteria = bulletsOf(section);
  const taken = new Set([
    section?.line,
    body.section('Description')?.line,
    ...(section?.lines ?? []).map(({ number }) => number),
  ]);
  // Anything in that section which is no list item would otherwise be lost.
  const isWhole = section?.lines.every(({ text }) => /^(\s|-\s|$)/.test(text)) ?? true;
  const prose = body.lines
    .filter(({ number }) => !isWhole || !taken.has(number))
    .map(({ raw, text, fenced }) => (fenced ? raw : text.replace(/^#{1,6}\s+(\S.*)$/s, '**$1**')));
  const notes = Object.entries(NOTED_FIELDS).flatMap(([key, label]) => {
    const values = front.list(key).map(({ value }) => value);
    return values.length > 0 ? `${label}: ${values.join(', ')}` : [];
  });
  const priority = front.text('priority')?.toLowerCase();
  return {
    key: keyOf(id),
    isFinished: isShelvedAsFinished || isFinishedStatus(front.text('status')),
    isCancelled: isCancelledStatus(front.text('status')),
    dependsOn: front.list('dependencies').map(({ value }) => keyOf(value)),
    draft: {
      title,
      priority: isOneOf(PRIORITIES, priority) ? priority : undefined,
      requirements: [title],
      constraints: constraintsIn(text),
      labels: front.list('labels').map(({ value }) => value),
      touchedFiles: [
        ...new Set([
          ...front.list('modified_files').map(({ value }) => value),
          ...filesIn([title, ...prose, ...criteria.map(({ wholeText }) => wholeText)]),
        ]),
      ],
      context: [...prose, '', ...notes].join('\n').replace(/\n{3,}/g, '\n\n'),
      criteria: criteria.map(({ wholeText }) => ({ text: wholeText.replace(/^#\d+\s+/, '') })),
    },
  };
}

/** Takes the folder itself, the project around it, or a folder in it. */
export function readBacklogFolder(ledger: Ledger, given: string): Source {
  const places = ['.', 'backlog', '.backlog', ...(SHELVES.includes(nodePath.basename(given)) ? ['..'] : [])];
  const path = places
    .map((place) => nodePath.join(given, place))
    .findLast((folder) => SHELVES.some((shelf) => ledger.exists(nodePath.join(folder, shelf))));
  if (!path)
    throw new Refusal(
      'not-found',
      `${given} holds no Backlog.md tasks. Name its "backlog" folder, or a Markdown task list.`,
    );

  const source: Source = { path, tasks: [], warnings: [] };
  for (const shelf of SHELVES) {
    const names = ledger
      .list(nodePath.join(path, shelf))
      .filter((name) => isTicketName(name) && !/^readme\.md$/i.test(name));
    for (const name of names.sort(new Intl.Collator('en', { numeric: true }).compare)) {
      try {
        source.tasks.push(readTask(ledger.read(nodePath.join(path, shelf, name)) ?? '', shelf === 'completed'));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        source.warnings.push(`${shelf}/${name} was left out. ${error.problems[0]?.message ?? error.message}`);
      }
    }
  }
  // A folder whose prefix was changed keeps the old one in its dependencies.
  const keys = new Set(source.tasks.map(({ key }) => key));
  const numberOf = (key = '') => key.replace(/^\D*/, '');
  const current = (key: string) => {
    const [only, other] = keys.has(key)
      ? []
      : [...keys].filter((each) => numberOf(each) === numberOf(key) && !each?.startsWith('DRAFT'));
    return only && !other ? only : key;
  };
  for (const task of source.tasks) task.dependsOn = task.dependsOn.map(current);
  return source;
}
