import { scriptAgents } from '../../support/agent-script.mjs';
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
