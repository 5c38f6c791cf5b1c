import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../support/failure.mjs';
import { ROOT } from '../support/paths.mjs';
import { findProgram, node, run } from '../support/programs.mjs';

const CLI = path.join(ROOT, 'dist', 'bin', 'ct2');

/** The first two could point at another project. Extra certificates slow every start of Node, and nothing here is online. */
const LEFT_OUT = /^(GIT_|CT2_|NODE_EXTRA_CA_CERTS$)/;

/** A folder in which to run git and ct2, out of reach of the user's own git settings and hooks. */
export class DemoProject {
  #options;

  constructor(folder) {
    if (!findProgram('git'))
      throw new Failure('The demo project needs git. Install it, or open your own: npm start -- DIR');
    if (!fs.existsSync(CLI)) throw new Failure('The demo project needs the CLI. Run `npm run build`.');
    const inherited = Object.entries(process.env).filter(([name]) => !LEFT_OUT.test(name));
    const noSettings = { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: path.join(folder, '.git', 'no-such-file') };
    this.folder = folder;
    this.#options = { cwd: folder, stdio: 'pipe', env: { ...Object.fromEntries(inherited), ...noSettings } };
  }

  /** The identity is kept in the repository, so that a user who has none can commit here too. */
  initRepository() {
    this.git('init', '--initial-branch=main');
    this.git('config', 'user.name', 'Demo User');
    this.git('config', 'user.email', 'demo@example.com');
    this.git('config', 'commit.gpgsign', 'false');
  }

  commit(message) {
    this.git('add', '--all');
    this.git('commit', '--message', message);
  }

  git(...args) {
    return run('git', args, this.#options);
  }

  ct2(...args) {
    return node([CLI, ...args], this.#options);
  }

  /** Runs a command that has to report a failed check. */
  ct2Failing(...args) {
    node([CLI, ...args], { ...this.#options, expectedExit: 1 });
  }

  has(file) {
    return fs.existsSync(path.join(this.folder, file));
  }

  read(file) {
    return fs.readFileSync(path.join(this.folder, file), 'utf8');
  }

  write(file, text) {
    const target = path.join(this.folder, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, text);
  }
}
