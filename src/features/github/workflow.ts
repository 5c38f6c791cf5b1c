import fs from 'node:fs';
import path from 'node:path';
import { assertPerson } from '../../core/tickets/person';
import { SETTINGS } from '../../ledger/config/settings';
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { saveSetting } from '../../ledger/setup/save-setting';
import { openForWriting } from '../../ledger/store/lock';
import { Git } from '../../system/git';
import { rootOf } from '../../system/worktrees';
import template from './workflow.yaml';

const WORKFLOW = '.github/workflows/proof.yml';

/** `source` is where the workflow gets CT2, as OWNER/NAME@REF. Without it, repository variables say. */
function workflowText(source: string | undefined): string {
  if (source === undefined) return template;
  const [, repository, ref] = /^([\w.-]+\/[\w.-]+)@([\w./-]+)$/.exec(source) ?? [];
  if (!repository || !ref)
    throw new Refusal('usage', `"${source}" does not name a version of CT2 on GitHub. Write it as OWNER/NAME@TAG.`);
  return template.replace('${{ vars.CT2_REPOSITORY }}', repository).replace('${{ vars.CT2_REF }}', `'${ref}'`);
}

/** Adds the workflow, unless one of that name is there, and has this clone post its proofs. */
export async function setUpGitHub(ledger: Ledger, { source, isDry }: { source?: string; isDry: boolean }) {
  const git = await Git.open(ledger.workdir);
  if (!git) throw new Refusal('git', 'This is not a git repository, so it has no pull requests. Run "git init" first.');
  const [file, text] = [path.join(await rootOf(git), WORKFLOW), workflowText(source)];
  const old = ledger.read(file);
  const files = [
    { path: WORKFLOW, action: old === undefined ? 'create' : old === text ? 'none' : 'keep' },
    { path: paths.config, action: ledger.config.publishProof ? 'none' : 'update' },
  ] as const;
  if (isDry) return files;
  assertPerson('have proofs posted to GitHub');
  if (!ledger.config.publishProof) saveSetting(openForWriting(ledger), SETTINGS.publishProof.key, true);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (old === undefined) fs.writeFileSync(file, text, { flag: 'wx' });
  return files;
}
