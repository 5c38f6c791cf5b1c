import fs from 'node:fs';
import { CLOSING_STEPS, proposal, scriptAgents, touches } from '../../support/agent-script.mjs';
import { repository } from '../../support/day.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';

export const PRD = '# Exports\n\n## Requirements\n\n- Orders can be exported.\n';
export const packet = (key, more) => ({ ...proposal(key), kind: 'task', ...more });
export const splits = (packets, more) => ({ answer: { packets, ...more } });
export const finds = (...findings) => ({ answer: { findings } });
export const finding = (priority, title) => ({ priority, title, detail: 'It loses an order.', file: 'src/a.js' });

export const USUAL_STEPS = {
  split: splits([packet('a')]),
  build: touches,
  ...CLOSING_STEPS,
  triage: { answer: { verdicts: [1, 2, 3].map((finding) => ({ finding, accept: true })) } },
  diagnose: { answer: { cause: 'The file is missing.', approach: 'Write the file.' } },
};

/** Gives a project scripted agents, and the ways to run Auto and look at what it did. */
export function withAuto(p, steps = {}, config = '') {
  fs.appendFileSync(p.path(CONFIG), `${config}\n`);
  p.script = (next) => (p.calls = scriptAgents(p.dir, { ...USUAL_STEPS, ...next }));
  p.script(steps);
  p.steps = () => p.calls().map(({ step }) => step);
  p.prompts = (step) => p.calls().flatMap((call) => (call.step === step ? call.prompt : []));
  p.auto = (...args) => p.ct2('auto', ...args, '--json');
  p.full = (...flags) => p.auto('full', 'prd.md', ...flags);
  p.runFolder = () => `.ct2/runs/${p.list('.ct2/runs').at(-1)}`;
  p.plan = () => p.read(`${p.runFolder()}/plan.md`);
  p.onMain = () =>
    p
      .git('ls-tree', '-r', '--name-only', 'main', 'src')
      .split('\n')
      .map((file) => file.slice(4));
  return p;
}

/** A repository with `prd.md`. */
export async function autoProject(steps, config, options) {
  const p = await repository(options);
  p.commit({ 'prd.md': PRD });
  return withAuto(p, steps, config);
}

export const states = ({ json }) => json.packets.map(({ state }) => state);
