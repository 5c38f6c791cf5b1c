// Stands in for `gh`. It logs each call beside the project, and opens a pull request noisily.
const fs = require('node:fs');

const args = process.argv.slice(2);
const bodyFile = args.includes('--body-file') ? args[args.indexOf('--body-file') + 1] : undefined;
fs.appendFileSync('../gh-calls', `${JSON.stringify({ args, body: bodyFile && fs.readFileSync(bodyFile, 'utf8') })}\n`);

if (args[1] === 'create') {
  console.error('Warning: 1 uncommitted change, see https://example.test/o/r/pull/1');
  console.log('Creating pull request\nhttps://example.test/o/r/pull/7');
}
