/** Installs what the checks need in a checkout, and does so again only when that could turn out differently. */
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { baseName, folderOf, LEDGER } from '../../../ledger/model/paths';
import { Ledger } from '../../../ledger/reader/ledger';
import { formatJson } from '../../../ledger/text/json';
import { shapeReader } from '../../../ledger/text/shape';
import { isSamePath, lstatOf, wayFrom } from '../../../system/files';
import { Git } from '../../../system/git';
import { gitPlaceOf } from '../../../system/git-folder';
import type { Progress } from '../../../system/progress';
import { withWorkingTree } from '../../../system/working-tree';
import { touchedBy } from '../../tickets/touched-files';
import { ALL_CODE, openRepository } from '../files/fingerprint';
import { EnvironmentFault, type Twins, twinsOf } from './checkout';
import { hashOfInputs, type Install, installsFor, isLockFile, isManifest } from './installers';
import { containOutputs, isBuildOutput, isDisposable } from './outputs';
import { configuredSetUp } from './setting';
import { runStep, stepOf, stepsFor } from './steps';
import { assertOwnPackages } from './variables';

const parseRecord = shapeReader(() =>
  z.object({
    inputs: z.string(),
    installed: z.array(z.string()),
    built: z.array(z.string()),
    /** Tracked files that it changes whatever the ticket does. */
    undone: z.optional(z.array(z.string())),
    /** The code that `built` was made from. */
    tree: z.string(),
  }),
);

/** In the checkout's own git folder. */
export const SET_UP_RECORD = 'ct2-set-up.json';

const recordFile = (root: string): string => path.join(gitPlaceOf(root)!.gitFolder, SET_UP_RECORD);

/** What the last set-up made in a checkout. */
export const lastSetUp = (root: string) =>
  parseRecord(fs.existsSync(recordFile(root)) ? fs.readFileSync(recordFile(root), 'utf8') : undefined);

const filesIn = (git: Git): Promise<string[]> =>
  git.paths('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate', '--', ...ALL_CODE);

/** What `worktree_setup` comes to in the user's words, as one command for the project's folder. */
export async function suggestedSetUp(ledger: Ledger): Promise<string | undefined> {
  if (ledger.config.worktreeSetup !== 'auto') return configuredSetUp(ledger);
  const twins = await twinsOf(ledger, fs.realpathSync(ledger.project));
  const commands = installsFor(twins, await filesIn(twins.git)).flatMap(({ folder, frozen, venv, need }) => {
    const way = wayFrom(twins.workdir, path.join(twins.git.cwd, folder));
    const command = [venv && `python3 -m venv ${baseName(venv)}`, frozen].filter(Boolean).join(' && ');
    return way === '' ? command : need === 'on-demand' ? [] : `(cd ${JSON.stringify(way)} && ${command})`;
  });
  return commands.join(' && ') || undefined;
}

export interface SetUpOptions extends Progress {
  /** Run this, in place of `worktree_setup`, whatever has run before. */
  command?: string;
  /** The ticket's changes, from the project. The lock file of a manifest among them is brought up to date. */
  changed?: string[];
  /** The ticket's `touched-files`. What set-up generates among them only because of its changes joins those. */
  touchedFiles?: string[];
  /** It is a ticket's worktree, where a person may have files too. */
  isShared?: boolean;
}

const fromRoot = ({ git, workdir }: Twins, files: string[]): string[] =>
  files.map((file) => wayFrom(git.cwd, path.join(workdir, file)));

/** Brings a checkout other than the user's own up to date with `worktree_setup`. */
export async function setUpCheckout(ledger: Ledger, folder: string, options: SetUpOptions = {}): Promise<void> {
  if (ledger.config.worktreeSetup === 'none' && !options.command) return;
  const twins = await twinsOf(ledger, fs.realpathSync(folder));
  const { git, workdir } = twins;
  const asked = options.command === (options.command && (await suggestedSetUp(ledger))) ? undefined : options.command;
  const own = asked ?? configuredSetUp(ledger);
  const installs = installsFor(twins, await filesIn(git));
  const changed = fromRoot(twins, options.changed ?? []);
  const outdated = installs.filter(({ owns }) => changed.some(owns));
  const isAskedFor = (install: Install) => options.command && isSamePath(path.join(git.cwd, install.folder), workdir);
  const wanted = own ? [] : installs.filter((install) => install.need !== 'on-demand' || isAskedFor(install));
  if (!own && wanted.length + outdated.length === 0) return;

  const commands = own ? [own] : wanted.flatMap(({ frozen, venv }) => frozen ?? venv ?? []);
  const inputsNow = async () => hashOfInputs(git.cwd, await filesIn(git), commands);
  const treeNow = () => withWorkingTree(git, { without: LEDGER, keep: false }, (tree) => tree);
  const last = lastSetUp(git.cwd);
  const made = last ? [...last.installed, ...last.built] : [];
  const isThere = (entry: string) => lstatOf(path.join(git.cwd, entry)) !== undefined;
  const isInstalled = last?.inputs === (await inputsNow()) && last.installed.every(isThere);
  const isCurrent =
    isInstalled && last.built.every(isThere) && (last.built.length === 0 || last.tree === (await treeNow()));
  if (isCurrent && !options.command) return;

  // If this one fails or is cut short, the next must neither trust the record nor forget what it lists.
  if (last) fs.writeFileSync(recordFile(git.cwd), formatJson({ ...last, inputs: '' }));
  // A command may count on a fresh checkout, and a build may leave files of older code behind.
  const keepsInstalled = (isInstalled || options.isShared) && (!own || /\b(npm|pnpm|yarn|bun|uv|poetry)\b/.test(own));
  for (const entry of keepsInstalled ? (last?.built ?? []) : made)
    if (!options.isShared || (!asked && isDisposable(entry)))
      fs.rmSync(path.join(git.cwd, entry), { recursive: true, force: true });
  const steps = [...stepsFor(twins, wanted, outdated, isInstalled), ...(own ? [{ cwd: workdir, command: own }] : [])];
  const isTouched = touchedBy(last ? fromRoot(twins, options.touchedFiles ?? []) : []);
  const keeps = (file: string) =>
    isLockFile(file)
      ? outdated.some((each) => each.folder === folderOf(file))
      : isTouched(file) && !last?.undone?.includes(file);
  const { made: outputs, undone } = await containOutputs(
    git,
    { ...options, keeps, isShared: options.isShared ?? false },
    async () => {
      for (const step of steps) await runStep(ledger, twins, step, options);
      assertOwnPackages(twins);
    },
  ).catch((error: unknown) => {
    if (error instanceof EnvironmentFault && outdated.length === 0) options.onRemedy?.({ include: [] });
    throw error;
  });
  options.onSetUp?.([...outputs, ...undone].map((entry) => wayFrom(workdir, path.join(git.cwd, entry))));
  const all = [...new Set([...made.filter(isThere), ...outputs])];
  const built = all.filter((entry) => isBuildOutput(git.cwd, entry));
  const record = {
    inputs: await inputsNow(),
    installed: all.filter((entry) => !built.includes(entry)),
    built,
    undone,
    tree: await treeNow(),
  };
  fs.writeFileSync(recordFile(git.cwd), formatJson(record));
}

/** For work in the user's own checkout, which needs no other set-up. `changed` is from the project. */
export async function updateLockFiles(ledger: Ledger, changed: string[], progress: Progress): Promise<void> {
  if (ledger.config.worktreeSetup === 'none' || !changed.some(isManifest)) return;
  const workdir = fs.realpathSync(ledger.workdir);
  const repository = await openRepository(ledger);
  const here = new Git(workdir);
  const twins = repository ? await twinsOf(ledger, workdir) : { git: here, workdir, user: here };
  for (const install of installsFor(twins, repository ? await filesIn(twins.git) : fs.readdirSync(workdir)))
    if (fromRoot(twins, changed).some(install.owns))
      await runStep(ledger, twins, stepOf(twins, install, 'update'), progress);
}
