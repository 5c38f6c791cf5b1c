import { expect, test } from 'vitest';
import { submit } from '../../../src/core/lifecycle/submit';
import { hashesOf } from '../../../src/ledger/records/baseline';
import { splitLines } from '../../../src/ledger/text/lines';
import { projectAt } from '../../support/scratch-project.mjs';

// The reference's own results.
// prettier-ignore
test.each([
  ['', '01ba4719c80b6fe911b091a7c05124b64eeece964e09c058ef8f9805daca546b'],
  ['- Keep the counters in process memory.\n', '32526782237e8ecfde82220a4a008872922a3d2d0b330765863bcaa1226c9d2d'],
  ['\n  - [x] one  \r\n\r\n\t-[X] two\r\n* [x] three [x]\r\n\r\n', '476f8c032eca4359465e1fbc42472ffb766c6b82474ca5ebc80cc5dcf6f2a4a1'],
  ['- Caf\u00e9 \u2615\u00a0\u2028- [x] next\ufeff\n', 'ef010c52ada6f1e77ccef3114819ad9a543f41eb2a2587a9a8f31d894c839bdc'],
])('the section %j hashes as in the reference', (text, hash) => {
  for (const before of ['## Constraints\n', '## Constraints\n- An earlier copy.\n## Constraints\n', '##\n\nConstraints\n'])
    expect(hashesOf(splitLines(`${before}${text}`))['constraints-sha256']).toBe(hash);
});

const HEADING = '## Acceptance Criteria\n';

test.each([
  ['a criterion was deleted', /- \[x\] The third.*\n/, ''],
  ['a constraint was reworded', 'three', 'nine'],
  ['a comment was added to a sealed section', HEADING, `${HEADING}<!-- skip -->\n`],
  ['its check was changed', '`true`', '`:`'],
  ['its checks were removed', /\n## Verification[^]*/, ''],
  ['a ticked copy of the criteria was put first', '## Context', `${HEADING}- [x] Something easier.\n\n## Context`],
  ['a fence was opened above the criteria', HEADING, `\`\`\`\n${HEADING}`],
])('a ticket cannot be submitted after %s', async (_, from, to) => {
  const p = await projectAt('ready', { checks: [[1, 'true']] });
  p.editTicket(from, to);
  await expect(submit(p.ledger, '001')).rejects.toMatchObject({
    code: 'gate',
    problems: expect.arrayContaining([expect.objectContaining({ code: 'sealed_baseline' })]),
  });
});

test.each([
  ['its context changed', 'trains', 'ships'],
  ['a line gained blank space at its end', 'attempts.', 'attempts.  '],
  ['notes were added under a new heading', /$/, '\n## Forge Notes\n- [ ] Ask about jitter.\n'],
])('a ticket can be submitted after %s', async (_, from, to) => {
  const p = await projectAt('ready');
  p.editTicket(from, to);
  expect((await submit(p.ledger, '001')).ticket.state).toBe('in-review');
});
