/** Turns for the scripted agent, and a way to give it every role of a project. */
import fs from 'node:fs';
import path from 'node:path';

const AGENT = path.join(import.meta.dirname, 'scripted-agent.cjs');

export const plans = (plan = 'Change src/app.js.') => ({ answer: { plan } });
export const builds = (write, more = {}) => ({
  write,
  answer: { summary: 'Retry on a network error.', met: [1, 2], ...more },
});
export const approves = {
  answer: { verdict: 'approved', summary: 'Read it all.', findings: [] },
  passAll: true,
};
export const rejects = (title, more = {}) => ({
  answer: {
    verdict: 'rejected',
    summary: 'Not yet.',
    grades: [],
    findings: [{ severity: 'BLOCKING', title, detail: 'Mend it.', ...more }],
  },
});

/** The script lies beside the project. `settings` are more keys for each role. Returns a reader of the calls made. */
export function scriptAgents(root, steps, settings = {}) {
  const script = path.join(root, '../agent-script.json');
  const log = path.join(root, '../agent-calls');
  fs.writeFileSync(script, JSON.stringify({ plan: plans(), review: approves, ...steps }));
  fs.rmSync(log, { force: true });
  const config = path.join(root, '.ct2/config/harness.yaml');
  const entry = (role) =>
    `  ${role}: ${JSON.stringify({ command: [process.execPath, AGENT, script, role], ...settings })}\n`;
  const rest = fs.readFileSync(config, 'utf8').replace(/^agents:\n( {2}.*\n)*/m, '');
  fs.writeFileSync(
    config,
    `${rest}agents:\n${['helm', 'helm-auto-cx', 'forge', 'lens-cc', 'lens-cx'].map(entry).join('')}`,
  );
  return () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : []);
}

/** A ticket as a planner proposes it, for the file `src/KEY.js`. */
export const proposal = (key, { covers, ...more } = {}) => ({
  key,
  title: `Add ${key}`,
  requirements: [`Provide ${key} to every shop.`],
  constraints: ['Keep the public interface.'],
  context: `Shops have asked for ${key} since the spring.`,
  touched_files: [`src/${key}.js`],
  criteria: [{ text: `The ${key} module is there.`, check: `grep -q ${key} src/${key}.js`, covers }],
  ...more,
});

const HEADINGS = {
  prd: ['Problem', 'Requirements', 'Out of scope', 'Acceptance'],
  milestone: ['Outcome', 'Scope', 'Order', 'Exit criteria'],
  design: ['Problem', 'Design', 'Alternatives', 'Proof'],
};
export const writes = (kind, line = '- Orders can be exported.') => ({
  answer: { text: HEADINGS[kind].map((heading) => `## ${heading}\n\n${line}\n`).join('\n') },
});

/** Writes each touched file that is not there yet, with its own name in it. */
export const touches = { touch: true, answer: { summary: 'Add it.', met: [1, 2, 3] } };

/** Auto's judgements of finished work, with nothing to object to. */
export const CLOSING_STEPS = {
  'self-review': { answer: { answers: [1, 2, 3, 4, 5, 6].map((question) => ({ question, answer: 'It does.' })) } },
  'final-review': { answer: { findings: [] } },
};

/** Its check is built into the shell, since beside the mock GitHub only git and sh are on PATH. */
export const proposes = (ticket, more) => ({
  answer: {
    ticket: proposal('retry', {
      criteria: [{ text: 'An upload is sent again.', check: 'test -e src/retry.js' }],
      ...ticket,
    }),
    plan: 'Add the module.',
    ...more,
  },
});

export const AUTOPLAN_STEPS = {
  classify: { answer: { code: ['Retry uploads.'], live: [] } },
  propose: proposes(),
  architect: { answer: { concerns: [] } },
  critic: { answer: { approve: true, objections: [] } },
  build: touches,
  'final-review': { answer: { findings: [] } },
  triage: { answer: { verdicts: [{ finding: 1, accept: true }] } },
};
