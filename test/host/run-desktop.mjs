// `npm run test:desktop`. Plays the host suite in desktop VS Code, which it downloads once.
import path from 'node:path';
import { makeDemo } from '../../scripts/demo.mjs';
import { installDependencies } from '../../scripts/support/dependencies.mjs';
import { Failure, script } from '../../scripts/support/failure.mjs';
import { ROOT } from '../../scripts/support/paths.mjs';
import { node } from '../../scripts/support/programs.mjs';
import { makeScratchFolder, removeFolder } from '../../scripts/support/scratch.mjs';
import { downloadDesktop, hasDisplay } from '../../scripts/workbench/desktop.mjs';
import { makeProfile } from '../../scripts/workbench/profile.mjs';
import { readChannel } from '../support/workbench/logs.mjs';
import { TEST_SETTINGS } from '../support/workbench/settings.mjs';

await script(async () => {
  if (!hasDisplay()) {
    throw new Failure('Desktop VS Code needs a display. Use `xvfb-run npm run test:desktop`, or `npm test -- host`.');
  }
  installDependencies();
  node(['scripts/build.mjs']);
  const vscodeExecutablePath = await downloadDesktop();
  const { runTests, TestRunFailedError } = await import('@vscode/test-electron');

  const scratch = makeScratchFolder('host');
  const profile = makeProfile(scratch, TEST_SETTINGS);
  try {
    await runTests({
      vscodeExecutablePath,
      extensionDevelopmentPath: ROOT,
      extensionTestsPath: path.join(import.meta.dirname, 'suite.cjs'),
      extensionTestsEnv: { HOST_TESTS_MATCHING: process.argv[2], ELECTRON_RUN_AS_NODE: undefined },
      launchArgs: [makeDemo(scratch), ...profile.args],
    });
  } catch (error) {
    if (!(error instanceof TestRunFailedError)) throw error;
    throw new Failure(`The CT2 log:\n${readChannel(profile, 'CT2') || '(empty)'}\nThe host suite failed.`);
  } finally {
    removeFolder(scratch);
  }
});
