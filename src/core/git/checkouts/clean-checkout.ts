/**
 * Clean checkouts, for verifying and reviewing. They are kept in the temporary folder, so that set-up need not run again.
 * Each is a worktree whose record lies beside it, so the repository lists none of them and holds nothing of them.
 */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LEDGER } from '../../../ledger/model/paths';
import { Ledger } from '../../../ledger/reader/ledger';
import { sha256 } from '../../../ledger/text/stamps';
import { isMissing } from '../../../system/errors';
import { patternFor } from '../../../system/excludes';
import { lstatOf } from '../../../system/files';
import { Git } from '../../../system/git';
import { gitPlaceOf, MADE_BY_CT2 } from '../../../system/git-folder';
import { type Lease, tryLease } from '../../../system/lease';
import { isRunning } from '../../../system/processes';
import type { Progress } from '../../../system/progress';
import { submoduleFolders } from '../../../system/submodules';
import { treeWithout } from '../../../system/trees';
import { registered } from '../../../system/worktree-links';
import { oneWorktreeAtATime, rootOf, twinIn } from '../../../system/worktrees';
import type { Twins } from '../setup/checkout';
import { copyLocalFiles, shareCryptKey } from '../setup/local-files';
import { lastSetUp, SET_UP_RECORD, setUpCheckout } from '../setup/set-up';
import { fillSubmodules } from '../setup/submodules';

/** Two reviewers work at once. Any more are removed once none is in use. */
const KEPT_FOR_A_PROJECT = 2;
const KEPT_IN_ALL = 8;
/** Systems begin to delete single files from the temporary folder after three days. */
const MAX_AGE_MS = 2 * 24 * 60 * 60_000;

const NAME = /^ct2-checkout-(\w+)-\w{6}$/;
/** Written last, so a folder without it was left half made. */
const READY = 'ready';

interface Slot {
  folder: string;
  lease: Lease;
}

/** The user's own, of every project, newest first. Another user could have made a folder of such a name. */
function keptFolders(): { folder: string; key: string; madeAt: number }[] {
  const temporary = fs.realpathSync(os.tmpdir());
  return fs
    .readdirSync(temporary)
    .flatMap((name) => {
      const [key, folder] = [NAME.exec(name)?.[1], path.join(temporary, name)];
      const stats = key && lstatOf(folder);
      if (!key || !stats || !stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return [];
      return { folder, key, madeAt: (lstatOf(path.join(folder, READY)) ?? stats).mtimeMs };
    })
    .sort((a, b) => b.madeAt - a.madeAt);
}

function tryTake(folder: string): Slot | undefined {
  try {
    const lease = tryLease(folder, 'user');
    return lease && { folder, lease };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The lease goes last, so that nobody takes it meanwhile. */
async function discard({ folder }: Slot): Promise<void> {
  fs.rmSync(path.join(folder, READY), { force: true });
  for (const name of ['files', 'git'])
    await fs.promises.rm(path.join(folder, name), { recursive: true, force: true, maxRetries: 3 });
  await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** How many this process has on loan. While tickets are built side by side, another borrower is never far behind. */
let onLoan = 0;

/** Removes those that are too old, too many or half made, unless they are in use. */
async function sweep(): Promise<void> {
  const kept: string[] = [];
  for (const { folder, key, madeAt } of keptFolders()) {
    // Release 0.1.0 named them after their process, and took no lease.
    if (/^\d{1,10}$/.test(key) && isRunning(Number(key))) continue;
    const isReady = fs.existsSync(path.join(folder, READY));
    const hasRoom =
      onLoan > 0 || (kept.length < KEPT_IN_ALL && kept.filter((each) => each === key).length < KEPT_FOR_A_PROJECT);
    if (isReady && hasRoom && Date.now() - madeAt < MAX_AGE_MS) kept.push(key);
    else {
      const slot = tryTake(folder);
      if (slot) await discard(slot);
    }
  }
}

async function create(user: Git, folder: string, commit: string): Promise<void> {
  for (const { record, root } of registered(user.cwd))
    if (root.split(path.sep).some((name) => NAME.test(name)) && !fs.existsSync(root))
      fs.rmSync(record, { recursive: true, force: true });
  const [root, gitFolder] = [path.join(folder, 'files', path.basename(user.cwd)), path.join(folder, 'git')];
  await user.run('worktree', 'add', '--quiet', '--no-checkout', '--detach', root, commit);
  const place = gitPlaceOf(root)!;
  fs.cpSync(place.gitFolder, gitFolder, { recursive: true });
  fs.writeFileSync(path.join(gitFolder, 'commondir'), `${place.commonFolder}\n`);
  fs.writeFileSync(path.join(gitFolder, 'gitdir'), `${path.join(root, '.git')}\n`);
  fs.writeFileSync(path.join(gitFolder, MADE_BY_CT2), user.cwd);
  fs.writeFileSync(path.join(root, '.git'), `gitdir: ${gitFolder}\n`);
  fs.rmSync(place.gitFolder, { recursive: true });
}

/** Leaves the commit's files and what set-up installed. What it built stays only for the code that it was built from. */
async function resetTo(twins: Twins, commit: string, progress: Progress): Promise<void> {
  const { git, user } = twins;
  // Without its link, git would act on whatever repository lies above it.
  if (gitPlaceOf(git.cwd)?.gitFolder !== path.resolve(git.cwd, '../../git'))
    throw new Error(`${git.cwd} is no longer a checkout.`);
  shareCryptKey(twins);
  // With no index, git trusts no file, and forgets whatever a check told it to overlook.
  if (/^[a-zS]/m.test(await git.run('ls-files', '-v'))) fs.rmSync(path.join(gitPlaceOf(git.cwd)!.gitFolder, 'index'));
  await git.run(
    '-c',
    'core.hooksPath=',
    'checkout',
    '--quiet',
    '--force',
    '--detach',
    '--no-recurse-submodules',
    commit,
  );
  (await fillSubmodules(git, user, { reset: true })).forEach((warning) => progress.onWarning?.(warning));
  const { installed = [], built = [], tree } = lastSetUp(git.cwd) ?? {};
  const isSameCode = built.length > 0 && tree === (await treeWithout(git, commit, LEDGER));
  const keep = [...installed, ...(isSameCode ? built : [])].map((entry) => `--exclude=${patternFor(entry)}`);
  await git.run('clean', '-ffdxq', ...keep);
  for (const folder of await submoduleFolders(git))
    await git.in(path.join(git.cwd, folder)).run('clean', '-ffdxq', '--exclude=node_modules');
}

/** Checkouts go by where the ledger lies, so that a temporary one shares none with the project's own. */
const keyOf = (ledger: Ledger): string => `p${sha256(path.dirname(ledger.absolute(LEDGER))).slice(0, 12)}`;

/** Removes those that are kept for this ledger, unless they are in use. */
export async function discardCheckouts(ledger: Ledger): Promise<void> {
  for (const { folder, key } of keptFolders()) {
    const slot = key === keyOf(ledger) && tryTake(folder);
    if (slot) await discard(slot);
  }
}

export interface CheckoutOptions extends Progress {
  /** `read` needs no set-up and gets no ignored file. After `write`, the checkout is not used again. */
  purpose?: 'read' | 'write';
}

/** Lends the project's folder in a clean, set-up checkout of a commit. */
export async function withCleanCheckout<T>(
  ledger: Ledger,
  revision: string,
  { purpose, ...options }: CheckoutOptions,
  use: (workdir: string) => Promise<T>,
): Promise<T> {
  const project = new Git(ledger.project);
  const [user, commit] = [new Git(await rootOf(project)), await project.run('rev-parse', `${revision}^{commit}`)];
  const key = keyOf(ledger);
  await sweep();

  const twinsIn = async ({ folder }: Slot): Promise<Twins> => {
    const root = path.join(folder, 'files', path.basename(user.cwd));
    return { git: new Git(root), workdir: await twinIn(project, root), user };
  };
  const isSetUp = ({ folder }: { folder: string }) => Number(fs.existsSync(path.join(folder, 'git', SET_UP_RECORD)));
  let slot: Slot | undefined;
  for (const { folder } of keptFolders()
    .filter((each) => each.key === key)
    .sort((a, b) => isSetUp(b) - isSetUp(a))) {
    slot = fs.existsSync(path.join(folder, READY)) ? tryTake(folder) : undefined;
    if (!slot) continue;
    // A kill, or a check, may have left it in any state.
    if (
      await resetTo(await twinsIn(slot), commit, options).then(
        () => true,
        () => false,
      )
    )
      break;
    await discard(slot);
    slot = undefined;
  }
  const isNew = !slot;
  while (!slot) slot = tryTake(fs.mkdtempSync(path.join(fs.realpathSync(os.tmpdir()), `ct2-checkout-${key}-`)));
  const { folder, lease } = slot;
  onLoan++;
  try {
    const twins = await twinsIn(slot);
    if (isNew) {
      await oneWorktreeAtATime(() => create(user, folder, commit));
      await resetTo(twins, commit, options);
      fs.writeFileSync(path.join(folder, READY), '');
    }
    // The project's folder may have no file in this commit.
    fs.mkdirSync(twins.workdir, { recursive: true });
    if (purpose !== 'read') {
      await copyLocalFiles(twins);
      const onProcess = (pid: number) => [lease.adopt, options.onProcess].forEach((tell) => tell?.(pid));
      await setUpCheckout(ledger, twins.workdir, { ...options, onProcess });
    }
    if (purpose === 'write') fs.rmSync(path.join(folder, READY));
    return await use(twins.workdir);
  } finally {
    lease.release();
    onLoan--;
    await sweep();
  }
}
