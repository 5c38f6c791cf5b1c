import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/support/paths.mjs';

const IDENTITY = ['-c', 'user.name=Test User', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];

/** A project folder, as someone outside the editor would work on it. */
export class Folder {
  constructor(root) {
    this.root = root;
    fs.mkdirSync(root, { recursive: true });
  }

  path(file) {
    return path.join(this.root, file);
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text);
  }

  list(folder) {
    return fs.readdirSync(this.path(folder)).sort();
  }

  /** Every file and its text, to show that nothing was written. */
  contents() {
    const files = fs.readdirSync(this.root, { recursive: true }).filter((file) => !file.startsWith('.git'));
    return Object.fromEntries(files.map((file) => [file, fs.statSync(this.path(file)).isFile() && this.read(file)]));
  }

  git(...args) {
    return execFileSync('git', [...IDENTITY, ...args], { cwd: this.root, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  commit(message) {
    this.git('add', '--all');
    this.git('commit', '--message', message);
  }

  ct2(...args) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [path.join(ROOT, 'dist/bin/ct2'), ...args], {
      cwd: this.root,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(`ct2 ${args.join(' ')} exited ${status}: ${stderr}`);
    return stdout;
  }

  /** A draft that can be sealed as it is. */
  draft(title, ...flags) {
    const sections = [
      '--requirement',
      'Greet people by name.',
      '--constraint',
      'Use no dependency.',
      '--file',
      'greet.js',
    ];
    const criteria = flags.includes('--criterion') ? [] : ['--criterion', 'The greeting sounds friendly.'];
    this.ct2('new', title, '--context', 'Visitors find the bare hello cold.', ...sections, ...criteria, ...flags);
  }
}

export const GREET_CHECK = `node -e "assert.equal(require('./greet.js')('Ana'), 'Hello, Ana')"`;
export const GREET_FIXED = 'module.exports = (name) => `Hello, ${name}`;\n';

/** A repository with one commit, in which GREET_CHECK fails. */
export function greeter(scratch, name = 'greeter') {
  const folder = new Folder(path.join(scratch, name));
  folder.write('greet.js', "module.exports = () => 'Hello';\n");
  folder.git('init', '--initial-branch', 'main');
  folder.commit('Say hello');
  return folder;
}
