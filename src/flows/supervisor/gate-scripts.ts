/** A gate is a command that runs the project's scripts, and the work can change those. */
import { makeTargets } from '../../core/verify/bind';
import { parseObject } from '../../ledger/text/json';
import { sha256 } from '../../ledger/text/stamps';
import { Git } from '../../system/git';
import { decide } from './decisions';
import type { WorkFault } from './proof';
import type { SupervisedRun } from './run';

/** A file that is run: at the start of a command, or right after its interpreter. */
const SCRIPT_FILE = /(?:^|[;&|]|\b(?:sh|bash|node|python3?|ruby|tsx))[ \t]*(?:\.\/)?(\w[\w/-]*[./][\w./-]+)/gm;
const SHOWN_CHARACTERS = 300;
const [ACCEPT, UNDO] = ['Accept the change', 'Have it undone'];

/** By name: each script of package.json, and each target of the Makefile with its recipe. */
async function scriptsAt(git: Git, commit: string): Promise<Map<string, string>> {
  const [manifest, makefile = ''] = await Promise.all(
    ['package.json', 'Makefile'].map((file) => git.ask('show', `${commit}:./${file}`)),
  );
  const scripts = Object.entries(parseObject(manifest)?.scripts ?? {}).map(
    ([name, body]) => [name, String(body)] as const,
  );
  return new Map([...scripts, ...makeTargets(makefile)]);
}

/** Asks the user about each script that a gate runs and the work has changed. Those that they refuse are faults. */
export async function loweredGates(run: SupervisedRun): Promise<WorkFault[]> {
  const { ledger, log, profile } = run;
  const git = new Git(ledger.project);
  const [before, after] = [await scriptsAt(git, log.base!), await scriptsAt(git, log.tip!)];
  const wordsOf = (text = '') => text.split(/[^\w:.-]+/);
  const used = new Set(profile.harness.flatMap(({ command }) => wordsOf(command)));
  for (const name of used) for (const word of wordsOf(before.get(name))) used.add(word);

  const commands = [
    ...profile.harness.map(({ command }) => command),
    ...[...used].flatMap((name) => before.get(name) ?? []),
  ];
  for (const [, file] of commands.join('\n').matchAll(SCRIPT_FILE))
    for (const [scripts, commit] of [
      [before, log.base],
      [after, log.tip],
    ] as const) {
      const text = await git.ask('show', `${commit}:./${file}`);
      if (text !== undefined) scripts.set(file!, text);
      used.add(file!);
    }

  const faults: WorkFault[] = [];
  for (const [name, was] of [...before].filter(([name, body]) => used.has(name) && after.get(name) !== body)) {
    const question = `The work changes "${name}", which a gate runs.\nIt was: ${was.trim().slice(0, SHOWN_CHARACTERS)}\nIt is: ${after.get(name)?.trim().slice(0, SHOWN_CHARACTERS) ?? 'removed'}`;
    if (
      (await decide(run, `script:${sha256(`${name} ${after.get(name)}`)}`, { question, options: [ACCEPT, UNDO] })) !==
      ACCEPT
    )
      faults.push({ text: `The script "${name}" is as it was.`, detail: 'Put it back as it is on the base branch.' });
  }
  return faults;
}
