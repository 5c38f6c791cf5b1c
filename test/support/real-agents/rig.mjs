/** A scratch project whose roles are all played by one real agent, with a home and a scripted model of its own. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { assertIsolated } from '../../../scripts/programs/agents.mjs';
import { paths } from '../../../src/ledger/model/paths';
import { startModelServer } from './model-server.mjs';
import { strictFaults } from './strict-schema.mjs';

assertIsolated();
// Taken before the scratch project moves HOME into TMPDIR, where Codex will not have it.
const homes = os.homedir();
const { CONFIG, projectAt, project } = await import('../scratch-project.mjs');

const TRANSCRIPTS = paths.transcripts;

/** `stage` and the options are those of `projectAt`. Without a stage there is no ticket. */
export async function rig(vendor, stage, { keys = vendor.keys, settings, ...options } = {}) {
  const model = await startModelServer();
  onTestFinished(model.close);
  const HOME = fs.mkdtempSync(path.join(homes, `${vendor.name}-`));
  fs.copyFileSync(path.join(process.env.HOME, '.gitconfig'), path.join(HOME, '.gitconfig'));

  const inGit = { git: 'branch-per-ticket', ...options };
  const bare = await (stage ? projectAt(stage, inGit) : project(inGit));
  const scratch = bare.withEnv({
    HOME,
    [`CT2_${vendor.name.toUpperCase()}_CMD`]: undefined,
    TMPDIR: os.tmpdir(),
    ...vendor.connect(model.url, HOME),
    ...keys,
  });
  const agents = JSON.stringify({ default: { use: vendor.name, ...vendor.settings, ...settings } });
  scratch.write(CONFIG, `${scratch.read(CONFIG)}\nagents: ${agents}\n`);

  return {
    scratch,
    model,
    home: scratch.from(HOME),
    /** Runs our CLI while the model takes these turns. */
    ct2(args, ...turns) {
      model.turns.push(...turns);
      return scratch.start(...args.split(' '));
    },
    /** What the agent told the model of each tool call in the conversation of one request. */
    results: (at = -1) => vendor.resultsIn(model.requests.at(at)).map((result) => JSON.stringify(result)),
    schemaFaults: () =>
      model.requests
        .flatMap((request) => vendor.schemaIn(request) ?? [])
        .flatMap((schema) => strictFaults(schema, vendor)),
    transcripts: () => scratch.list(TRANSCRIPTS).map((name) => scratch.read(`${TRANSCRIPTS}/${name}`)),
  };
}
