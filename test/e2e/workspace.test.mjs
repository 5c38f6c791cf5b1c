// Three folders, two of them with a ticket 001, opened in Restricted Mode.
import path from 'node:path';
import { expect } from 'vitest';
import { journey } from '../support/workbench/journey.mjs';
import { Folder, greeter } from './support.mjs';

let docs, api, web, before;
const test = journey((scratch) => {
  docs = new Folder(path.join(scratch, 'docs'));
  [api, web] = ['api', 'web'].map((name) => {
    const folder = greeter(scratch, name);
    folder.ct2('init', '--git-strategy', 'none');
    folder.draft(
      `Greet from ${name}`,
      '--criterion',
      'It runs in its own root.',
      '--check',
      'touch ../ran-in-$(basename "$PWD")',
    );
    folder.ct2('seal', '001');
    folder.ct2('pickup');
    return folder;
  });
  before = api.contents();
  return { folders: [docs, api, web].map(({ root }) => root), restricted: true };
});

test('Restricted Mode shows the board and offers no action', async ({ workbench }) => {
  await workbench.activityBar.open('CT2');
  const board = await workbench.board('sidebar');
  await board.root.getByRole('note').getByText('Restricted Mode').waitFor();
  await board.open('001');
  const panel = await workbench.ticket('001');
  expect(await panel.getByRole('button', { name: 'Submit' }).isDisabled()).toBe(true);
  await panel.getByRole('button', { name: 'Open as Markdown' }).click();

  await workbench.editor.lens('read-only').waitFor();
  expect((await workbench.editor.lensTitles()).join()).not.toMatch(/Submit|Tick|Run/);
  expect(await workbench.palette.titles('CT2: ')).not.toContain('CT2: Run Checks');
  await workbench.screenshot('restricted');
  expect(api.contents()).toEqual(before);
});

test('once trusted, both boards are offered, and checks run in their own root', async ({ workbench }) => {
  await workbench.grantTrust();
  const board = await workbench.board('sidebar');
  await board.root.getByRole('note').waitFor({ state: 'hidden' });
  await board.root.getByRole('combobox', { name: 'Project' }).click();
  await board.root.getByRole('option', { name: 'web' }).click();
  await board.card('001').filter({ hasText: 'Greet from web' }).press('Enter');
  await workbench.editor.waitForActive('001 Greet from web');
  await workbench.ticket('001');

  await workbench.palette.run('CT2: Run Checks');
  await expect.poll(() => web.read('.ct2/in-progress/001-greet-from-web.md')).toContain('- [x]');
  expect(web.list('..').filter((name) => name.startsWith('ran'))).toEqual(['ran-in-web']);
  expect(api.contents()).toEqual(before);
  expect(docs.list('.')).toEqual([]);
});
