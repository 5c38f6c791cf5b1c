import { Linter } from 'eslint';
import path from 'node:path';
import { expect, test } from 'vitest';
import { layers } from '../../scripts/lint/layers.mjs';
import { ROOT } from '../../scripts/support/paths.mjs';

const config = { files: ['**/*.ts'], plugins: { ct2: { rules: { layers } } }, rules: { 'ct2/layers': 'error' } };

test.each([
  ['src/core/verify/a.ts', "import '../git/files/b';", 0],
  ['src/core/git/files/a.ts', "import '../../verify/b';", 1],
  ['src/flows/auto/a.ts', "await import('../autoplan/b');", 1],
  ['src/cli/commands/a.ts', "export * from '../../mcp/b';", 1],
  ['src/cli/commands/a.ts', "import '../main';", 1],
  ['src/unlisted/a.ts', '', 1],
])('in %s, the lint rule answers %j with %i errors', (file, code, count) => {
  const messages = new Linter({ cwd: ROOT }).verify(code, config, path.join(ROOT, file));
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(Array(count).fill('ct2/layers'));
});
