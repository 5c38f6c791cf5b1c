// `npm start`. Everything imported here must load before any npm package is installed.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { addDemoAgent, makeDemo } from './demo.mjs';
import { installDependencies } from './support/dependencies.mjs';
import { Failure, script } from './support/failure.mjs';
import { VSIX } from './support/paths.mjs';
import { npm } from './support/programs.mjs';
import { makeScratchFolder, removeFolder } from './support/scratch.mjs';
import { hasDisplay, openDesktop } from './workbench/desktop.mjs';
import { makeProfile, ON_THE_BOARD } from './workbench/profile.mjs';
import { startServer } from './workbench/server.mjs';

const USAGE = `Usage: npm start -- [DIR] [--browser] [--port N]

Builds the extension and opens VS Code with it, on DIR or on a scratch copy of the demo project.

  --browser   serve VS Code to a browser even though there is a display
  --port N    serve it on this port instead of a free one`;

await script(async () => {
  const { ownFolder, browser, port, help } = readArguments();
  if (help) return console.log(USAGE);

  installDependencies();
  console.log('Building the extension...');
  npm(['run', 'package'], { stdio: 'pipe' });

  if (!ownFolder) console.log('Taking the demo tickets through their checks and reviews...');
  const folder = ownFolder ?? addDemoAgent(makeDemo(makeScratchFolder('demo')));
  console.log(`Opening ${folder}${ownFolder ? '' : ', a scratch copy of the demo project'}`);
  if (!ownFolder) console.log('Press "Run Agents" on the board to watch a scripted agent build three tickets at once.');
  if (!browser && hasDisplay() && (await openedOnDesktop(folder))) return;
  await serve(folder, { port, askForTrust: Boolean(ownFolder) });
});

function readArguments() {
  const options = { browser: { type: 'boolean' }, port: { type: 'string' }, help: { type: 'boolean', short: 'h' } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const [folder, extra] = positionals;
    if (extra) throw new Error('Name one folder at most.');
    const port = values.port === undefined ? undefined : readPort(values.port);
    return {
      help: values.help,
      browser: values.browser || port !== undefined,
      port,
      ownFolder: folder && findFolder(folder),
    };
  } catch (error) {
    throw new Failure(`${error.message}\n\n${USAGE}`);
  }
}

function readPort(text) {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new Error(`"${text}" is not a port number.`);
  return Number(text);
}

function findFolder(name) {
  // npm runs scripts in the repository, and keeps where the user stood in INIT_CWD.
  const folder = path.resolve(process.env.INIT_CWD ?? '.', name);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  return folder;
}

async function openedOnDesktop(folder) {
  try {
    await openDesktop(folder);
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(`${error.message}\nServing VS Code to your browser instead.`);
    return false;
  }
}

async function serve(folder, { port, askForTrust }) {
  const profile = makeProfile(makeScratchFolder('profile'), ON_THE_BOARD);
  const password = randomBytes(12).toString('hex');
  try {
    const server = await startServer({ profile, vsix: VSIX, password, port, askForTrust });
    console.log(`\n  Open:      ${server.urlFor(folder)}\n  Password:  ${password}\n\nPress Ctrl+C to stop.`);
    const crashed = await Promise.race([server.exited.then(() => true), interruption().then(() => false)]);
    await server.stop();
    if (crashed) throw new Failure(`code-server stopped.\n${server.output()}`);
  } finally {
    removeFolder(profile.folder);
  }
}

/** The handlers stay, because npm passes on a Ctrl+C that the terminal has already delivered. */
function interruption() {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
}
