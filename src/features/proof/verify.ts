/** Runs a record's trials again, in any clone. Of the record it believes nothing but which commands to run. */

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { discardCheckouts } from '../../core/git/checkouts/clean-checkout';
import { suggestedSetUp } from '../../core/git/setup/set-up';
import { levelOf, type Assurance } from '../../core/lifecycle/assurance';
import { filesChanged } from '../../core/reviews/change';
import { detailOf } from '../../core/verify/run-wording';
import { runFrom } from '../../core/verify/runner';
import { isTestFile } from '../../core/verify/trials/file-kinds';
import { gatesForOldTests, tryChange } from '../../core/verify/trials/trials';
import { LEDGER, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { PROTOCOL_VERSIONS } from '../../ledger/reader/protocol';
import { readRun } from '../../ledger/records/run';
import { createFiles } from '../../ledger/setup/layout';
import { openForWriting } from '../../ledger/store/lock';
import { withPassingExcludes } from '../../system/excludes';
import { wayInside } from '../../system/files';
import { Git } from '../../system/git';
import type { Progress } from '../../system/progress';
import { emptyTree, treeWithout } from '../../system/trees';
import { rootOf } from '../../system/worktrees';
import { locateChange, type Place } from './change';
import { trialsFor } from './export';
import { type FoundDoubt, settingsDoubts } from './settings-doubts';
import type { Predicate, Statement } from './statement';

/** A project whose `.ct2/` is a temporary folder, so that its own, if it has one, is neither read nor written. */
class PassingLedger extends Ledger {
  constructor(
    project: string,
    private readonly scratch: string,
  ) {
    super(project);
  }

  override absolute(file: string): string {
    return path.resolve(file === LEDGER || file.startsWith(`${LEDGER}/`) ? this.scratch : this.project, file);
  }
}

export interface Verification {
  commit: string;
  base?: string;
  /** What was found here. `reviewed` means that there was no check to run. */
  level: Assurance['level'];
  trials: Predicate['trials'];
  doubts: FoundDoubt[];
  /** What ran beside the checks. `setup` is the command that the record's setting came to here. */
  settings: { shell: string | null; setup: string | null; gates: Predicate['settings']['gates'] };
  /** What the checks that failed said. */
  failures: string[];
}

export interface VerifyOptions extends Progress, Place {
  /** Told of every command, before any is run. */
  onCommands: (commands: string[]) => void;
}

/** A record may name more files as tests, but cannot have a test pass for source. */
async function testFilesOf(
  git: Git,
  { settings }: Predicate,
  base: string | undefined,
  commit: string,
): Promise<string[]> {
  if (settings.test_files.length === 0) return [];
  const changed = await filesChanged(git, base ?? (await emptyTree(git)), commit);
  return [...settings.test_files, ...changed.flatMap(({ path, from = path }) => [path, from]).filter(isTestFile)];
}

async function retry(
  ledger: Ledger,
  predicate: Predicate,
  change: Pick<Verification, 'commit' | 'base'>,
  options: VerifyOptions,
): Promise<Verification> {
  const { criteria, settings } = predicate;
  const checks = criteria.flatMap(({ commands }, at) => commands.map((command) => ({ ac: at + 1, command })));
  const gates = [
    ...settings.gates,
    ...gatesForOldTests(ledger).filter(({ command }) => !settings.gates.some((gate) => gate.command === command)),
  ];
  const setup = settings.setup === 'none' ? undefined : await suggestedSetUp(ledger);
  const others = [settings.shell && `${settings.shell} (as the shell)`, setup];
  options.onCommands(
    checks.length > 0
      ? [...new Set([...others.flatMap((each) => each || []), ...[...checks, ...gates].map(({ command }) => command)])]
      : [],
  );

  const fingerprint = await treeWithout(new Git(ledger.project), change.commit, LEDGER);
  const subject = { checks, gates, ticket: { id: 'record', touchedFiles: [] } };
  const written = new Set<string>();
  const onSetUp = (entries: string[]) => entries.forEach((entry) => written.add(entry));
  const trials =
    checks.length > 0
      ? await tryChange(ledger, subject, { ...change, fingerprint }, { ...options, onSetUp, afresh: true })
      : undefined;
  const { with_change: runs = [], without_change: without = [] } = trials ?? {};
  const doubts = trials ? [...trials.doubts, ...settingsDoubts(ledger, predicate, [...written])] : [];
  const level = levelOf({
    isSound: runs.length === checks.length && runs.every(({ ok }) => ok),
    isBound: checks.length > 0,
    failsWithoutChange: without.some(({ ok }) => !ok),
    isInDoubt: doubts.length > 0,
  });
  const failures = runs.flatMap(({ ok, evidence }) => {
    const stored = !ok && evidence && readRun(ledger, evidence);
    return stored ? detailOf(runFrom(stored, evidence)) : [];
  });
  return {
    ...change,
    level,
    failures,
    trials: trialsFor(ledger, { trials }),
    doubts: doubts.map(({ code, message, files }) => ({ code, message, files })),
    settings: {
      shell: settings.shell ?? null,
      setup: setup ?? null,
      gates: gates.map(({ name, command }) => ({ name, command })),
    },
  };
}

export async function verifyProof(folder: string, statement: Statement, options: VerifyOptions): Promise<Verification> {
  const here = await Git.open(folder);
  if (!here)
    throw new Refusal(
      'not-found',
      `${folder} is not in a git repository. Run this in a clone, with the change checked out.`,
    );
  const { predicate } = statement;
  const root = await rootOf(here);
  const change = await locateChange(new Git(root), statement, options);
  const project = path.resolve(root, predicate.folder);
  if (!fs.existsSync(project) || wayInside(fs.realpathSync(root), fs.realpathSync(project)) === undefined)
    throw new Refusal('not-found', `The record's checks run in ${predicate.folder}, which is not checked out here.`);

  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-verify-')));
  const ledger = new PassingLedger(project, scratch);
  try {
    const { setup, shell, timeout_sec: seconds } = predicate.settings;
    const testFiles = await testFilesOf(new Git(project), predicate, change.base, change.commit);
    const config = {
      proof: 'required',
      worktree_setup: setup,
      verification: { shell, command_timeout_sec: seconds, test_files: testFiles },
    };
    const writable = openForWriting(new Ledger(scratch), { anyProtocol: true });
    createFiles(writable, {
      [paths.config]: JSON.stringify(config),
      [paths.protocolVersion]: `${PROTOCOL_VERSIONS.at(-1)}\n`,
    });
    return await withPassingExcludes(() => retry(ledger, predicate, change, options));
  } finally {
    await discardCheckouts(ledger);
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
