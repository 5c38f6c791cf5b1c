// Whole runs with scripted agents: how close width 4 comes to the agents' own time, and whether a long run grows.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { DemoProject } from '../../scripts/demo/project.mjs';
import { ROOT } from '../../scripts/support/paths.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { draftText } from '../support/ticket-text.mjs';
import { median } from './support.mjs';

const [STEP_SECONDS, TIME_TARGET, MEMORY_TARGET] = [4, 1.3, 1.25];

/** In the shell, so that the agents themselves take none of the cores. */
const agent = (seconds) => `cat > /dev/null
sleep ${seconds}
case $CT2_STEP in
  plan) echo '{"plan": "Add the file."}' ;;
  build) echo "$CT2_TICKET" > "$CT2_TICKET.txt"; echo '{"summary": "Add the file.", "met": [1, 2]}' ;;
  review) echo '{"verdict": "approved", "summary": "Fine.", "findings": [], "grades": [{"ac": 1, "pass": true}, {"ac": 2, "pass": true}]}' ;;
esac
`;

/** Returns how long the run took, and its resident size each half second. */
async function run(folder, { tickets, width, seconds }) {
  const project = new DemoProject(folder);
  project.write('agent.sh', agent(seconds));
  project.initRepository();
  project.commit('Add the agent');
  project.ct2('init');
  const config = '.ct2/config/harness.yaml';
  project.write(
    config,
    `${project.read(config)}agents:\n  default: {command: [sh, ${JSON.stringify(path.join(folder, 'agent.sh'))}]}\n`,
  );
  for (let number = 1; number <= tickets; number++) {
    const id = String(number).padStart(3, '0');
    project.write(
      `.ct2/draft/${id}-ticket.md`,
      draftText({ id, touched: `${id}.txt`, checks: [[1, `test -f ${id}.txt`]] }),
    );
    project.ct2('seal', id);
  }

  const started = performance.now();
  const child = spawn(
    process.execPath,
    [path.join(ROOT, 'dist/bin/ct2'), 'run', '--land', '--parallel', String(width)],
    {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: path.dirname(folder) },
      stdio: 'ignore',
    },
  );
  const sizes = [];
  const timer = setInterval(
    () => sizes.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024),
    500,
  );
  const [code] = await once(child, 'exit');
  clearInterval(timer);
  const elapsed = (performance.now() - started) / 1000;
  const landed = project.git('ls-tree', '--name-only', 'main').match(/\.txt/g)?.length;
  if (code !== 0 || landed !== tickets)
    throw new Error(`The run ended with ${code}, and ${landed} of ${tickets} landed.`);
  return { elapsed, sizes };
}

function report(what, ratio, target) {
  console.log(`${what}: ${ratio.toFixed(2)}×, target ${target}× ${ratio <= target ? 'met' : 'MISSED'}`);
  if (ratio > target) process.exitCode = 1;
}

const root = makeScratchFolder('bench');
try {
  const { elapsed } = await run(path.join(root, 'timed'), { tickets: 8, width: 4, seconds: STEP_SECONDS });
  // Two waves of tickets, each with a plan, a build and a review.
  const needed = 2 * 3 * STEP_SECONDS;
  report(
    `8 tickets at width 4, ${elapsed.toFixed(1)} s against the agents' ${needed} s`,
    elapsed / needed,
    TIME_TARGET,
  );

  const { sizes, elapsed: long } = await run(path.join(root, 'long'), { tickets: 50, width: 8, seconds: 0 });
  const quarter = Math.floor(sizes.length / 4);
  const [early, late] = [median(sizes.slice(quarter, 2 * quarter)), median(sizes.slice(-quarter))];
  const memory = `${late.toFixed(0)} MiB in its last quarter against ${early.toFixed(0)} MiB in its second`;
  report(`50 tickets at width 8 in ${long.toFixed(0)} s, ${memory}`, late / early, MEMORY_TARGET);
} finally {
  removeFolder(root);
}
