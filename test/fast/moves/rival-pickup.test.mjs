import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { pickup } from '../../../src/core/lifecycle/pickup';
import { projectAt } from '../../support/scratch-project.mjs';
import { draftText } from '../../support/ticket-text.mjs';

test('pickup steps back when another tool fills the slot in spite of the lock', async () => {
  const project = await projectAt('rejected');
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (to.endsWith('in-progress/001-ticket.md'))
      project.write('.ct2/in-progress/002-rival.md', draftText({ id: '002' }));
    rename(from, to);
  });

  await expect(pickup(project.ledger)).rejects.toThrow('Only one ticket');
  spy.mockRestore();
  expect(project.list('.ct2/in-progress')).toEqual(['002-rival.md']);
  expect(project.stateOf('001')).toBe('rejected');
  expect(project.ticket('001')).toContain('review-round: 0');
});
