// Plays the host suite in code-server, on a scratch copy of the demo project.
// `node test/host/run.mjs TEXT` runs only the tests with that text in their title.
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { format } from 'node:util';
import { makeDemo } from '../../scripts/demo.mjs';
import { Failure, script } from '../../scripts/support/failure.mjs';
import { buildPackage } from '../../scripts/support/fresh-build.mjs';
import { ROOT } from '../../scripts/support/paths.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { readChannel } from '../support/workbench/logs.mjs';
import { startSession, withPayload } from '../support/workbench/session.mjs';

const SUITE_MINUTES = 5;

/** What the workbench logs on every run, in among Mocha's report. */
const CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-|\[Service Worker)|additional builtin extensions/;

await script(async () => {
  buildPackage();
  const scratch = makeScratchFolder('host');
  try {
    await play(makeDemo(scratch));
  } finally {
    removeFolder(scratch);
  }
});

async function play(folder) {
  const session = await startSession({ env: { CI: process.env.CI, HOST_TESTS_MATCHING: process.argv[2] } });
  try {
    const failure = await runSuite(session, folder);
    if (!failure) return;
    const screenshot = path.join(ROOT, 'test-results', 'failed-host-suite.png');
    await session.page.screenshot({ path: screenshot });
    const log = readChannel(session.profile, 'CT2') || '(empty)';
    throw new Failure(`The CT2 log:\n${log}\nScreenshot: ${screenshot}\n${failure}`);
  } finally {
    await session.close();
  }
}

/** Returns why the suite failed, if it did. */
async function runSuite({ page, server }, folder) {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  // A workbench that runs extension tests reports through these two functions.
  await page.exposeFunction('codeAutomationLog', (_level, args) => {
    const line = format(...args);
    if (!CHATTER.test(line)) console.log(line);
  });
  await page.exposeFunction('codeAutomationExit', (code) => finish(code === 0 ? undefined : 'The host suite failed.'));

  const files = { extensionDevelopmentPath: ROOT, extensionTestsPath: path.join(import.meta.dirname, 'suite.cjs') };
  await page.goto(withPayload(server.urlFor(folder), files), { waitUntil: 'commit' });

  const late = `The host suite did not finish in ${SUITE_MINUTES} minutes.`;
  return Promise.race([finished, setTimeout(SUITE_MINUTES * 60_000, late, { ref: false })]);
}
