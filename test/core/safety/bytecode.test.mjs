import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ok } from '../../support/day.mjs';
import { project } from '../../support/scratch-project.mjs';

test('the bytecode cache is one file in the cache folder, and damage to it is harmless', async () => {
  const scratch = await project();
  const home = scratch.from('../home');
  const p = scratch.withEnv({ HOME: home.dir });
  for (const command of ['status', 'verify', 'needs-you']) ok(p, command);
  const files = Object.keys(home.contents())
    .map(home.path)
    .filter((file) => fs.statSync(file).isFile());
  expect(files).toEqual([expect.stringMatching(/ct2\/bytecode\//)]);

  const whole = fs.readFileSync(files[0]);
  const zeroed = [5, 20, 60].map((block) => Buffer.from(whole).fill(0, block * 4096, (block + 1) * 4096));
  for (const damaged of [...zeroed, whole.subarray(0, 2)]) {
    fs.writeFileSync(files[0], damaged);
    ok(p, 'status');
    expect(fs.readFileSync(files[0]).equals(damaged)).toBe(false);
  }
});
