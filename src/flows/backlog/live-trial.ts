/** `doctor --live`: one tiny ticket through the user's own agents, in a repository that is then deleted. */

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { agentFor } from '../../agents/choose';
import type { Diagnosis } from '../../agents/doctor';
import { seal } from '../../core/lifecycle/seal';
import { createTicket } from '../../core/tickets/create';
import type { CheckProgress } from '../../core/verify/run-checks';
import { describeUsage } from '../../features/insights/cost';
import { initLedger } from '../../features/setup/init';
import { Ledger, type WritableLedger } from '../../ledger/reader/ledger';
import { saveSetting } from '../../ledger/setup/save-setting';
import { openForWriting } from '../../ledger/store/lock';
import { Catalog } from '../../ledger/tickets/catalog';
import { RunContext } from '../../runtime/run-context';
import { Git } from '../../system/git';
import { formatDuration } from '../../system/time';
import { buildTicket, reviewByBoth } from './actions';
import { drive } from './drive';

const MINUTES = 5;
const TICKET = {
  title: 'Say hello',
  requirements: ['Add a file named hello.txt that holds the word hello, in lower case.'],
  constraints: ['Change no other file, and add no test.'],
  context: 'This ticket only shows that the agent can build and review.',
  criteria: [{ text: 'The file hello.txt says hello.', commands: ['git grep -q --untracked hello -- hello.txt'] }],
  touchedFiles: ['hello.txt'],
};

/** A command's script is named by its full path, since it lies in the user's project. */
function agentsOf(ledger: Ledger): object {
  const entries = (['forge', 'lens-cc', 'lens-cx'] as const).map((role) => {
    const {
      argv,
      settings: { use, acp, command, model, args, network },
    } = agentFor(ledger, role);
    return [role, { use, acp: acp && argv, command: command && argv, model, args, network }] as const;
  });
  return Object.fromEntries(entries);
}

async function makeProject(folder: string, agents: object): Promise<WritableLedger> {
  const git = new Git(folder);
  await git.run('init', '--quiet');
  const settings = {
    'user.name': 'CT2',
    'user.email': 'ct2@localhost',
    'commit.gpgsign': 'false',
    'core.hooksPath': '.git/hooks',
  };
  for (const [key, value] of Object.entries(settings)) await git.run('config', key, value);
  await git.run('commit', '--quiet', '--allow-empty', '--message', 'Start');
  await initLedger(folder);
  saveSetting(openForWriting(new Ledger(folder)), 'agents', agents);
  const ledger = openForWriting(new Ledger(folder));
  await seal(ledger, (await createTicket(ledger, TICKET)).name);
  return ledger;
}

export async function tryLive(own: Ledger, progress: CheckProgress): Promise<Diagnosis> {
  const agents = agentsOf(own);
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-live-')));
  const [folder, started] = [path.join(scratch, 'project'), Date.now()];
  let isKept = false;
  try {
    fs.mkdirSync(folder);
    const context = new RunContext(await makeProject(folder, agents), { progress, caps: { minutes: MINUTES } });
    const { halt, blocked } = await drive(context, {
      wanted: () => () => true,
      build: (action, ticket) => buildTicket(action, ticket, {}),
      review: reviewByBoth,
    });
    const spent = `${formatDuration(Date.now() - started)}, ${context.usages.length > 0 ? describeUsage(context.usages) : 'no call'}`;
    if (new Catalog(context.ledger).files(['done']).length > 0)
      return { name: 'live', usable: true, detail: `a ticket was built, proven and reviewed (${spent})` };
    isKept = true;
    const why = (halt ?? [...blocked.values()][0])?.message ?? 'The reviewers did not approve it.';
    return {
      name: 'live',
      usable: false,
      detail: `the ticket did not get done (${spent})`,
      fix: `${why}\nThe scratch project is kept in ${folder}.`,
    };
  } finally {
    if (!isKept) fs.rmSync(scratch, { recursive: true, force: true });
  }
}
