// The everyday commands on ledgers of each size, beside a bare start of Node and beside Backlog.md.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../../scripts/support/paths.mjs';
import { removeFolder } from '../../scripts/support/scratch.mjs';
import { draftText } from '../support/ticket-text.mjs';
import { idOf } from './ledgers.mjs';
import { pairedRatio, report, reportAmount } from './support.mjs';

const CT2 = path.join(ROOT, 'dist', 'bin', 'ct2');
const TARGETS = { status: 4, 'status --json': 7, new: 3, seal: 3, pickup: 3.5 };
const TARGET_SIZE = 10_000;
const MOST_MEBIBYTES = 150;
/** A file is not remembered until it is two seconds old. */
const SETTLE_MS = 2_100;
const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

function node(args, cwd) {
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, maxBuffer: Infinity });
  if (status !== 0) throw new Error(`${args.join(' ')} exited ${status}: ${stderr}`);
  return String(stderr);
}

/** Each is its arguments, what has to be done before it, and what Backlog.md is asked in its place. */
function commandsOn(project, count) {
  let draft = count + 1000;
  const writeDraft = () => project.write(`.ct2/draft/${++draft}-more.md`, draftText({ id: String(draft) }));
  const freeSlot = () => {
    for (const name of fs.readdirSync(path.join(project.folder, '.ct2/in-progress'))) project.ct2('put-back', name);
  };
  return {
    status: { args: () => ['status'] },
    'status --json': { args: () => ['status', '--json'], theirs: () => ['task', 'list', '--json'] },
    // This one reads claims.jsonl, which grows with the ledger.
    show: { args: () => ['show', idOf(count / 2)], theirs: () => ['task', 'view', `${count / 2}`, '--plain'] },
    new: { args: () => ['new', 'One more'], theirs: () => ['task', 'create', 'One more'] },
    seal: {
      args: () => ['seal', String(draft)],
      before: writeDraft,
      theirs: () => ['task', 'edit', `${count}`, '--title', `Edit ${draft}`],
    },
    pickup: { args: () => ['pickup'], before: freeSlot },
  };
}

export async function benchCommands({ ours, theirs, count }) {
  const isJudged = count === TARGET_SIZE;
  const forget = () => removeFolder(path.join(ours.folder, '.ct2', '.cache'));
  await sleep(SETTLE_MS);
  for (const [name, { args, before, theirs: rival }] of Object.entries(commandsOn(ours, count))) {
    const title = `${name} at ${count}`;
    const command = Object.assign(() => node([CT2, ...args()], ours.folder), { before });
    forget();
    report(`${title}, with no cache`, await pairedRatio(command, () => node(['-e', '0']), 1));
    report(title, await pairedRatio(command, () => node(['-e', '0'])), isJudged ? TARGETS[name] : undefined);
    const pairs = count > TARGET_SIZE ? 1 : 3;
    if (rival) report(`${title}, to Backlog.md`, await pairedRatio(command, () => theirs.run(...rival()), pairs));

    // With nothing remembered, which takes the most.
    before?.();
    forget();
    const peak =
      node(['--import', PRINT_PEAK, CT2, ...args()], ours.folder)
        .trim()
        .split('\n')
        .at(-1) / 1024;
    reportAmount(`${title}, memory`, peak, ' MiB', isJudged ? MOST_MEBIBYTES : undefined);
  }
}
