import { fork } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';

/**
 * Runs `script` once for each list of stages, all at once, and returns what they send back. The first lane has the
 * terminal and the cores first. The others take what is left of both.
 */
export async function runLanes(script, lanes) {
  const outcomes = await Promise.all(
    lanes.map(async (stages, index) => {
      const child = fork(script, stages, { silent: index > 0 });
      if (index > 0) os.setPriority(child.pid, os.constants.priority.PRIORITY_BELOW_NORMAL);
      const outcome = { output: '', results: stages.map((name) => ({ name, passed: false, seconds: 0 })) };
      for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => (outcome.output += chunk));
      child.on('message', (results) => (outcome.results = results));
      await once(child, 'close');
      return outcome;
    }),
  );
  for (const { output } of outcomes) process.stdout.write(output);
  return outcomes.flatMap(({ results }) => results);
}
