// Makes a scratch copy of the demo project, with its history played through the real CLI so that its proof is real.
import fs from 'node:fs';
import path from 'node:path';
import { planFile, reviewFile, ticketFile } from './demo/documents.mjs';
import { DemoProject } from './demo/project.mjs';
import { TICKETS } from './demo/tickets.mjs';
import { ROOT } from './support/paths.mjs';

const SOURCE = path.join(ROOT, 'demo');

/** Makes the project in a new folder inside `parent` and returns that folder. The CLI must be built. */
export function makeDemo(parent) {
  const project = new DemoProject(path.join(parent, 'fair-share'));
  startRepository(project);
  project.ct2('init');
  for (const ticket of TICKETS) play(project, ticket);
  return project.folder;
}

/** Gives the demo its scripted agent, with room for three tickets at once. */
export function addDemoAgent(folder, { pauseMs = 1500 } = {}) {
  const [project, config] = [new DemoProject(folder), '.ct2/config/harness.yaml'];
  const script = '.ct2/scripted-demo-agent.cjs';
  project.write(script, fs.readFileSync(path.join(import.meta.dirname, 'demo/agent.cjs'), 'utf8'));
  const agent = JSON.stringify({ command: [process.execPath, script, String(pauseMs)] });
  const settings = project.read(config).replace('circuit_breaker:\n', '$&  max_concurrent_worktrees: 3\n');
  project.write(config, `${settings}\nagents:\n  default: ${agent}\n`);
  return folder;
}

/** demo/ holds the code of every ticket. The first commit is what no ticket brings. */
function startRepository(project) {
  const brought = TICKETS.filter((ticket) => ticket.rounds).flatMap((ticket) => ticket.files);
  const later = new Set(brought.map((file) => path.join(SOURCE, file)));
  fs.cpSync(SOURCE, project.folder, { recursive: true, filter: (file) => !later.has(file) });
  project.initRepository();
  project.commit('Read and write amounts');
}

function play(project, ticket) {
  project.write(`.ct2/draft/${ticket.id}-${ticket.slug}.md`, ticketFile(ticket));
  if (ticket.state !== 'draft') project.ct2('seal', ticket.id);
  for (const number of (ticket.rounds ?? []).keys()) {
    build(project, ticket, number);
    if (ticket.state === 'in-progress') checkSoFar(project, ticket);
    else review(project, ticket, number);
  }
  if (ticket.state === 'done') land(project);
  if (!project.has(`.ct2/${ticket.state}/${ticket.id}-${ticket.slug}.md`)) {
    throw new Error(`Demo ticket ${ticket.id} did not reach ${ticket.state}.`);
  }
}

function build(project, ticket, number) {
  const { commit, flaw } = ticket.rounds[number];
  project.ct2('pickup', '--ticket', ticket.id);
  if (number === 0) project.ct2('git-start', ticket.id);
  project.write(`.ct2/plans/${ticket.id}-r${number}.md`, planFile(ticket, number));
  for (const file of ticket.files) {
    const code = fs.readFileSync(path.join(SOURCE, file), 'utf8');
    project.write(file, flaw?.file === file ? withFlaw(code, flaw) : code);
  }
  if (commit) project.commit(commit);
}

function withFlaw(code, { file, right, wrong }) {
  if (!code.includes(right)) throw new Error(`demo/${file} no longer contains "${right}".`);
  return code.replace(right, wrong);
}

function checkSoFar(project, ticket) {
  project.ct2Failing('ac-verify', ticket.id);
  project.ct2('tick', ticket.id, ...ticket.ticked.map(String));
}

function review(project, ticket, number) {
  const { reviews = {}, sendBack } = ticket.rounds[number];
  if (number === 0) project.ct2('tick', ticket.id, ...ticket.criteria.map((_, index) => String(index + 1)));
  project.ct2('review-enter', ticket.id);
  for (const side of Object.keys(reviews)) {
    const name = `${ticket.id}-${side}-r${number}.md`;
    project.write(`.ct2/.tmp/${name}`, reviewFile(ticket, number, side));
    project.ct2('sidecar-publish', `.ct2/.tmp/${name}`, name);
  }
  if (reviews.cc && reviews.cx) project.ct2('reconcile', ticket.id, String(number));
  if (sendBack) project.ct2('send-back', ticket.id, '--reason', sendBack);
}

function land(project) {
  project.git('checkout', 'main');
  project.git('merge', '--ff-only', '-');
}
