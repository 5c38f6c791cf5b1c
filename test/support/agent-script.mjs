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
  answer: { verdict: 'approved', summary: 'Read it all.', grades: [{ ac: 1, pass: true }], findings: [] },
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
  const rest = fs.readFileSync(config, 'utf8').replace(/^agents:\n(  .*\n)*/m, '');
  fs.writeFileSync(config, `${rest}agents:\n${['helm', 'forge', 'lens-cc', 'lens-cx'].map(entry).join('')}`);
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
