import { expect } from 'vitest';
import { scriptAgents, touches } from '../../support/agent-script.mjs';
import { repository } from '../../support/day.mjs';
import { project } from '../../support/scratch-project.mjs';

export const WORK = { 'src/retry.js': 'retry\n' };
export const CHECKS = [[1, 'grep -q retry src/retry.js']];

/** A project with ticket 001 at a stage, and scripted agents. `steps` may be a function of the project. */
export async function withAgents(steps, { stage = 'backlog', git = 'branch-per-ticket', settings, ...ticket } = {}) {
  const p = await (git ? repository({ git }) : project());
  if (stage) await p.add(stage, { checks: CHECKS, work: WORK, ...ticket });
  p.script = (next) => (p.calls = scriptAgents(p.dir, typeof next === 'function' ? next(p) : next, settings));
  p.script(steps);
  p.steps = () => p.calls().map(({ step }) => step);
  return p;
}

export const idsUpTo = (count) => Array.from({ length: count }, (_, at) => String(at + 1).padStart(3, '0'));

/** A project with this many sealed tickets, each for a file of its own, which the agent writes. */
export async function withTickets(count, steps = {}) {
  const p = await withAgents({ build: touches, ...steps }, { stage: null });
  for (const id of idsUpTo(count))
    await p.add('backlog', { id, title: `Add ${id}`, touched: `src/${id}.js`, checks: [[1, `test -f src/${id}.js`]] });
  p.callsOf = (step, id) => p.calls().filter((call) => call.step === step && (id ?? call.ticket) === call.ticket);
  p.onMain = () => p.git('ls-tree', '--name-only', 'main', 'src/').match(/\d+(?=\.js)/g) ?? [];
  p.needs = () => p.ct2('needs-you', '--json').json.needs;
  return p;
}

export const until = (condition) => expect.poll(condition, { timeout: 90_000 }).toBeTruthy();
