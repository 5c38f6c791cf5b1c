import fs from 'node:fs';
import { AUTOPLAN_STEPS, scriptAgents, touches } from '../../support/agent-script.mjs';
import { onGitHub } from '../../support/github/connect.mjs';
import { CONFIG } from '../../support/scratch-project.mjs';

export const finds = (title) => ({ answer: { findings: [{ priority: 'P1', title, detail: 'It loses data.' }] } });
/** Each call leaves something new to commit. */
export const builds = (more) => ({ ...touches, sh: 'echo $$ >> src/retry.js', ...more });

/** Issue 1 on a mock GitHub. `autoplan` holds more keys for that block of the configuration. */
export async function withIssue({ issue, steps, gates = { test: 'echo 12 tests passed' }, autoplan } = {}) {
  const world = await onGitHub();
  const { p, hub, ct2 } = world;
  const blocks = { gates, autoplan: { checks: ['test -e'], ...autoplan } };
  for (const [name, block] of Object.entries(blocks))
    fs.appendFileSync(p.path(CONFIG), `${name}: ${JSON.stringify(block)}\n`);
  const calls = scriptAgents(p.dir, { ...AUTOPLAN_STEPS, build: builds(), ...steps });
  return {
    ...world,
    issue: hub.addIssue({ title: 'Uploads fail on trains', body: 'Please retry.', ...issue }),
    steps: () => calls().map(({ step }) => step),
    prompts: (step) => calls().flatMap((call) => (call.step === step ? call.prompt : [])),
    autoplan: (...flags) => ct2('autoplan', '1', ...flags),
    /** Answers the one open question with the option that starts so. */
    answer(start) {
      const [name] = p.list('.ct2/decisions/pending');
      const { options } = JSON.parse(p.read(`.ct2/decisions/pending/${name}`));
      return ct2(
        'decision',
        'answer',
        name.replace('.json', ''),
        '--choice',
        options.find((each) => each.startsWith(start)),
      );
    },
    pushed: () =>
      hub
        .git('for-each-ref', '--format=%(refname:short)', 'refs/heads')
        .split('\n')
        .filter((name) => name !== 'main'),
    messages: (pull) => hub.git('log', '--format=%B', `${pull.base}..${pull.head}`),
  };
}
