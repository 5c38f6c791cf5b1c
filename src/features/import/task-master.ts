/** Reads Task Master's `tasks.json`: `{"tasks": […]}`, or one of those for each tag. */

import * as z from 'zod/mini';
import { Refusal } from '../../ledger/model/problem';
import { isOneOf, PRIORITIES } from '../../ledger/model/vocabulary';
import { Ledger } from '../../ledger/reader/ledger';
import { parseTypedJson } from '../../ledger/text/typed-json';
import { constraintsIn, criteriaIn, filesIn, itemsOf } from './free-text';
import { isCancelledStatus, isFinishedStatus, MAX_SOURCE_BYTES, type ForeignTask, type Source } from './task';

const text = () => z.catch(z.optional(z.string()), undefined);
const id = () => z.pipe(z.union([z.string(), z.number()]), z.transform(String));
const Subtask = z.object({
  title: z.string(),
  description: text(),
  details: text(),
  testStrategy: text(),
  status: text(),
});
const Task = z.extend(Subtask, {
  id: id(),
  priority: text(),
  dependencies: z.nullish(z.array(id())),
  subtasks: z.nullish(z.array(z.catch(z.optional(Subtask), undefined))),
});
const Tag = z.object({ tasks: z.array(z.unknown()) });

function toTask(task: z.infer<typeof Task>, prefix: string): ForeignTask {
  const { title, description = '', details = '', status, priority } = task;
  const subtasks = (task.subtasks ?? [])
    .flatMap((each) => each ?? [])
    .filter((each) => !isCancelledStatus(each.status));
  const finished = subtasks.filter((each) => isFinishedStatus(each.status));
  const open = subtasks.filter((each) => !finished.includes(each));
  const prose = [description, details, ...open.flatMap((each) => each.details ?? [])].join('\n\n');
  return {
    key: prefix + task.id,
    isFinished: isFinishedStatus(status),
    isCancelled: isCancelledStatus(status),
    // "3.2" is a subtask of 3, and subtasks stay inside their ticket.
    dependsOn: (task.dependencies ?? []).map((each) => prefix + each.replace(/\.\d+$/, '')),
    draft: {
      title,
      priority: isOneOf(PRIORITIES, priority) ? priority : undefined,
      requirements: [
        description.trim() || title,
        ...open.map((each) => [each.title, each.description].filter(Boolean).join(': ')),
      ],
      constraints: constraintsIn(prose),
      context: [
        details,
        ...open.flatMap((each) => (each.details?.trim() ? `${each.title}:\n${each.details}` : [])),
        ...finished.map((each) => `Done already: ${each.title}`),
      ].join('\n\n'),
      criteria: [
        ...new Set([...criteriaIn(prose), ...[task, ...open].flatMap((each) => itemsOf(each.testStrategy))]),
      ].map((each) => ({ text: each })),
      touchedFiles: filesIn([title, prose]),
    },
  };
}

export function readTaskMaster(ledger: Ledger, path: string): Source {
  const json = parseTypedJson(ledger.read(path, MAX_SOURCE_BYTES) ?? '', path, MAX_SOURCE_BYTES);
  const tags = Object.entries(Array.isArray(json.tasks) ? { master: json } : json).flatMap(([name, value]) => {
    const tasks = Tag.safeParse(value).data?.tasks;
    return tasks ? { name, tasks } : [];
  });
  if (tags.length === 0)
    throw new Refusal('not-found', `${path} is not a Task Master file: it has no list named "tasks".`);
  const source: Source = { path, tasks: [], warnings: [] };
  for (const { name, tasks } of tags) {
    tasks.forEach((each, at) => {
      const task = Task.safeParse(each).data;
      if (task) source.tasks.push(toTask(task, name === 'master' ? '' : `${name}/`));
      else
        source.warnings.push(
          `Task ${at + 1} of "${name}" was left out. It needs an id and a title, and its dependencies must be ids.`,
        );
    });
  }
  return source;
}
