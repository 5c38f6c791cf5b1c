// Each of the editor's settings, away from its default.
import { makeDemo } from '../../scripts/demo.mjs';
import { journey } from '../support/workbench/journey.mjs';

const test = journey((scratch) => ({
  folder: makeDemo(scratch),
  settings: { 'ct2.tasks.alwaysShowOutput': true, 'ct2.terminal.addCommands': false },
}));

test('alwaysShowOutput brings the terminal forward for a plain move', async ({ workbench }) => {
  await workbench.palette.run('CT2: Open Board');
  const board = await workbench.board('editor');
  await board.card('010').press('Shift+ArrowRight');
  await workbench.terminal.screen.waitFor();
  await workbench.terminal.waitFor('is now in the backlog');
});

test("without addCommands, nothing of ours is on a terminal's PATH", async ({ workbench }) => {
  await workbench.terminal.open();
  await workbench.terminal.run('echo "launchers: $(echo "$PATH" | grep -c dist/shims), node: ${CT2_NODE:-none}"');
  await workbench.terminal.waitFor('launchers: 0, node: none');
});
