import { describe, expect, test } from 'vitest';
import { rig } from '../support/real-agents/rig.mjs';
import { VENDORS } from '../support/real-agents/vendors.mjs';

const shape = {
  requirements: ['Uploads are retried.'],
  tickets: [
    {
      key: 'retry',
      title: 'Retry uploads',
      requirements: ['Retry an upload that fails with a network error.'],
      constraints: ['Give up after three attempts.'],
      context: 'Uploads from trains fail about one time in ten.',
      touched_files: ['src/app.js'],
      criteria: [{ text: 'An upload that fails once is sent again.', covers: [1] }],
    },
  ],
};

describe.each(Object.values(VENDORS))('helm on $name', (vendor) => {
  test('reads the code and proposes a ticket, but cannot run git', async () => {
    const run = await rig(vendor);
    run.scratch.write('src/app.js', 'not committed yet\n');
    const turns = [vendor.read('src/app.js'), vendor.shell('git log'), vendor.answer(shape)];
    const planned = await run.ct2('helm --seal Retry uploads', ...turns);

    expect(planned.code, planned.stderr).toBe(0);
    expect(run.scratch.stateOf()).toBe('backlog');
    expect(run.results()).toEqual([
      expect.stringContaining('not committed yet'),
      expect.stringContaining(vendor.name === 'claude' ? 'No such tool' : 'A planner does not run git.'),
    ]);
    expect(run.schemaFaults()).toEqual([]);
  });
});
