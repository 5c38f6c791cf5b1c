/** Holds the manual to the code. */
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { ROOT } from '../../../scripts/support/paths.mjs';
import { COMMANDS } from '../../../src/cli/commands/index';
import { SETTINGS } from '../../../src/ledger/config/settings';
import { project } from '../../support/scratch-project.mjs';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'spec/protocol.md',
  'spec/proof-record.md',
  ...fs
    .readdirSync(path.join(ROOT, 'docs'), { recursive: true })
    .flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const codeIn = (text) => text.match(/(?<=`)[\w.-]+(?=`(?:,|\s*$))/g) ?? [];

/** The rows of the table whose first heading is `head`, as lists of cells. */
const tableIn = (file, head) =>
  new RegExp(`^\\| ${head} \\|.*\\n.*\\n((?:\\|.*\\n)+)`, 'm')
    .exec(read(file))[1]
    .trim()
    .split('\n')
    .map((row) => row.split('|').slice(1));
const namesIn = (file, head) =>
  tableIn(file, head)
    .flatMap(([names]) => codeIn(names))
    .sort();

test('the reference lists exactly the commands, and the package installs a launcher for each', () => {
  const names = Object.keys(COMMANDS).sort();
  expect(namesIn('docs/commands.md', 'Command')).toEqual(names);
  const launchers = ['ct2', ...names.map((name) => `ct2-${name}`)];
  expect(manifest.bin).toEqual(Object.fromEntries(launchers.map((name) => [name, `dist/bin/${name}`])));
});

test('it lists exactly the settings of harness.yaml, each with its default', () => {
  const keys = [...Object.values(SETTINGS).map(({ key }) => key), 'agents', 'gates', 'auto', 'autoplan'];
  expect(namesIn('docs/configuration.md', 'Key')).toEqual(keys.sort());
  const rows = tableIn('docs/configuration.md', 'Key');
  for (const { key, fallback } of Object.values(SETTINGS).filter((setting) => (setting.fallback ?? '') !== ''))
    expect(rows.find(([names]) => codeIn(names).includes(key))[1].split(/[`,\s]+/), key).toContain(String(fallback));
});

test("it lists exactly the editor's settings", () => {
  expect(namesIn('docs/configuration.md', 'Setting')).toEqual(
    Object.keys(manifest.contributes.configuration.properties).sort(),
  );
});

test('each command line in the manual names a real command and its real flags', async () => {
  const p = await project();
  const lines = PAGES.flatMap((page) => read(page).match(/(?<=^|`)ct2 [a-z][^`#&|\n]*/gm) ?? []);
  const helps = new Map();
  const helpOf = (...words) =>
    helps.get(words.join()) ?? helps.set(words.join(), p.ct2(...words, '--help').stdout).get(words.join());
  expect(lines.length).toBeGreaterThan(50);
  for (const line of lines) {
    const [, name, next] = line.split(' ');
    expect(COMMANDS, line).toHaveProperty([name]);
    const flags = line.replace(/"[^"]*"| -- .*/g, '').match(/--[a-z][\w-]*/g) ?? [];
    for (const flag of flags)
      expect((helpOf(name) + (/^[a-z-]+$/.test(next) ? helpOf(name, next) : '')).split(/[\s,]+/), line).toContain(flag);
  }
});

test('each palette command in the manual exists, and each link leads to a file', () => {
  const titles = manifest.contributes.commands.map(({ title }) => title);
  for (const page of PAGES) {
    for (const title of read(page).match(/(?<=\*\*CT2:\s)[^*]+/g) ?? [])
      expect(titles, page).toContain(title.replace(/\s+/g, ' '));
    for (const link of read(page).match(/(?<=\]\()(?!https:)[^)#]+/g) ?? [])
      expect(fs.existsSync(path.join(ROOT, path.dirname(page), link)), `${page}: ${link}`).toBe(true);
  }
});
