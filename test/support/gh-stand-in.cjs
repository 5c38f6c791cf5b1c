// Stands in for `gh`. It logs each call beside the project, opens a pull request noisily, and squashes one into origin.
const { execSync } = require('node:child_process');
const fs = require('node:fs');

const args = process.argv.slice(2);
const bodyFile = args.includes('--body-file') ? args[args.indexOf('--body-file') + 1] : undefined;
fs.appendFileSync('../gh-calls', `${JSON.stringify({ args, body: bodyFile && fs.readFileSync(bodyFile, 'utf8') })}\n`);

if (args[1] === 'create') {
  console.error('Warning: 1 uncommitted change, see https://example.test/o/r/pull/1');
  console.log('Creating pull request\nhttps://example.test/o/r/pull/7');
}

if (args[1] === 'merge' && process.env.GH_REFUSES) {
  console.error(process.env.GH_REFUSES);
  process.exit(1);
}
if (args[1] === 'merge' && args.includes('--match-head-commit')) {
  const squash = `git commit-tree -p main -m Squash $(git merge-tree --write-tree main ${args.at(-1)})`;
  execSync(`git update-ref refs/heads/main $(${squash})`, { cwd: '../origin.git' });
}
