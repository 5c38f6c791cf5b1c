// Large ledgers: one ticket is taken through the real commands, and its files are then copied under other ids.
import fs from 'node:fs';
import path from 'node:path';
import { DemoProject } from '../../scripts/demo/project.mjs';
import { draftText, reviewText } from '../support/ticket-text.mjs';

const VERBS = ['Retry', 'Cache', 'Export', 'Validate', 'Paginate', 'Archive', 'Translate'];
const THINGS = ['uploads', 'invoices', 'search results', 'user avatars', 'audit events', 'shipping labels'];
const MODEL = '777777';

export const titleOf = (number) => `${VERBS[number % VERBS.length]} ${THINGS[number % THINGS.length]} ${number}`;
export const idOf = (number) => String(number).padStart(3, '0');
/** The oldest 90% are done, and the newest 5% are drafts. */
export const stateOf = (number, count) =>
  number <= count * 0.9 ? 'done' : number <= count * 0.95 ? 'backlog' : 'draft';

/** By state: the files that a ticket has there, and its lines in the logs. */
function modelTicket(project) {
  const ledger = path.join(project.folder, '.ct2');
  const snapshot = () =>
    fs
      .readdirSync(ledger, { recursive: true })
      .filter((file) => fs.statSync(path.join(ledger, file)).isFile())
      .map((file) => [file, fs.readFileSync(path.join(ledger, file), 'utf8')])
      .filter(([file, text]) => `${file}${text}`.includes(MODEL));
  project.write(`.ct2/draft/${MODEL}-ticket.md`, draftText({ id: MODEL, title: 'TITLE', checks: [[1, 'true']] }));
  const draft = snapshot();
  project.ct2('seal', MODEL);
  const backlog = snapshot();
  for (const line of ['pickup', 'plan ID', 'tick ID 1 2', 'review-enter ID'])
    project.ct2(...line.replace('ID', MODEL).split(' '));
  for (const side of ['cc', 'cx'])
    project.write(`.ct2/reviews/${MODEL}-${side}-r0.md`, reviewText(side, 'approved', { id: MODEL }));
  project.ct2('reconcile', MODEL, '0');
  const done = snapshot();
  for (const [file] of done) fs.rmSync(path.join(ledger, file));
  return { draft, backlog, done };
}

export function makeLedger(folder, count) {
  const project = new DemoProject(folder);
  project.write('src/app.js', 'export {};\n');
  project.initRepository();
  project.commit('Start');
  project.ct2('init');
  const model = modelTicket(project);
  const logs = {};
  for (let number = 1; number <= count; number++) {
    const id = idOf(number);
    const own = (text) =>
      text
        .replaceAll(MODEL, id)
        .replace('TITLE', titleOf(number))
        .replace(/(?<=\dZ-)[0-9a-f]{8}\b/g, (hex) => hex.slice(0, 2) + number.toString(16).padStart(6, '0'));
    for (const [file, text] of model[stateOf(number, count)]) {
      if (/\.(jsonl|log)$/.test(file)) (logs[file] ??= []).push(own(text));
      else fs.writeFileSync(path.join(folder, '.ct2', own(file)), own(text));
    }
  }
  for (const [file, lines] of Object.entries(logs)) project.write(`.ct2/${file}`, lines.join(''));
  // As in a ledger that grew by its commands, its copy in the git folder is up to date.
  project.ct2('verify');
  return project;
}
