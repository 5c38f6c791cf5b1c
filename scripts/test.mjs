// `npm test`. Runs every stage, or those named: `npm test -- core e2e`. Each sets up what it needs.
import { provideActionlint } from './programs/actionlint.mjs';
import { provideGh } from './programs/gh.mjs';
import { isolatedNode, isolationObstacle } from './programs/agents.mjs';
import { runConformance } from './support/conformance.mjs';
import { installDependencies } from './support/dependencies.mjs';
import { failedTests, startReport } from './support/failed-tests.mjs';
import { Failure, script } from './support/failure.mjs';
import { buildCommands, buildPackage } from './support/fresh-build.mjs';
import { node, npm } from './support/programs.mjs';
import { provideChromium } from './workbench/chromium.mjs';
import { provideCodeServer } from './workbench/code-server.mjs';

/** Extra certificates slow every start of Node, and no test is online. */
const OFFLINE = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const npmRun = (name) => npm(['run', '--silent', name]);
const vitest = (project, start = node) =>
  start(['node_modules/vitest/vitest.mjs', 'run', '--project', project, ...startReport(project)], { env: OFFLINE });

/** A stage is its steps. A step that several stages share runs once. */
const STAGES = {
  lint: [() => npmRun('lint')],
  typecheck: [() => npmRun('typecheck')],
  package: [buildPackage],
  fast: [() => vitest('fast')],
  core: [() => vitest('core')],
  github: [provideGh, provideActionlint, () => vitest('github')],
  // This one keeps the machine's certificates, since npm may have to ask the registry.
  install: [() => vitest('install', (args) => node(args))],
  conformance: [buildCommands, runConformance],
  agents: [buildCommands, () => vitest('agents', isolatedNode)],
  host: [buildPackage, provideCodeServer, provideChromium, () => node(['test/host/run.mjs'], { env: OFFLINE })],
  e2e: [buildPackage, provideGh, provideCodeServer, provideChromium, () => vitest('e2e')],
};

/** A stage that has something in its way on this machine is skipped, with the reason. Under CI, that is a failure. */
const OBSTACLES = { agents: isolationObstacle };

const outcomes = new Map();

await script(async () => {
  const names = chooseStages(process.argv.slice(2));
  installDependencies();
  // One at a time, since a workbench that shares the cores redraws late and loses clicks.
  const results = [];
  for (const name of names) results.push(await runStage(name));

  console.log(['', ...results.map(describe)].join('\n'));
  const failed = results.filter((result) => !result.passed).map((result) => result.name);
  if (failed.length > 0) throw new Failure(`To run only what failed: npm test -- ${failed.join(' ')}`);
});

function chooseStages(asked) {
  const all = Object.keys(STAGES);
  const unknown = asked.find((name) => !all.includes(name));
  if (unknown !== undefined) throw new Failure(`There is no stage "${unknown}". The stages are: ${all.join(', ')}.`);
  return asked.length > 0 ? all.filter((name) => asked.includes(name)) : all;
}

async function runStage(name) {
  console.log(`\n=== ${name} ===`);
  const obstacle = OBSTACLES[name]?.();
  if (obstacle) return { name, passed: !process.env.CI, obstacle };
  const started = performance.now();
  let passed = true;
  try {
    for (const step of STAGES[name]) await runOnce(step);
  } catch (error) {
    console.error(error instanceof Failure ? error.message : error);
    passed = false;
  }
  return { name, passed, seconds: (performance.now() - started) / 1000 };
}

function runOnce(step) {
  if (!outcomes.has(step)) outcomes.set(step, Promise.resolve().then(step));
  return outcomes.get(step);
}

function describe({ name, passed, seconds, obstacle }) {
  if (obstacle) return `${passed ? 'SKIPPED' : 'FAILED '} ${name.padEnd(12)}Nothing was started. ${obstacle}`;
  const line = `${passed ? 'passed' : 'FAILED'}  ${name.padEnd(12)}${seconds.toFixed(1).padStart(7)} s`;
  return [line, ...(passed ? [] : failedTests(name))].join('\n  ');
}
