/** Runs a record's trials again, in any clone. Of the record it believes nothing but which commands to run. */

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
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
import type { Doubt } from '../../ledger/records/submission';
import { createFiles } from '../../ledger/setup/layout';
import { openForWriting } from '../../ledger/store/lock';
import { wayInside } from '../../system/files';
import { Git } from '../../system/git';
import type { Progress } from '../../system/progress';
import { emptyTree, treeWithout } from '../../system/trees';
import { rootOf } from '../../system/worktrees';
import { locateChange, type Place } from './change';
import { trialsFor } from './export';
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
  doubts: Pick<Doubt, 'code' | 'message' | 'files'>[];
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
  { criteria, settings }: Predicate,
  change: Pick<Verification, 'commit' | 'base'>,
  options: VerifyOptions,
): Promise<Verification> {
  const checks = criteria.flatMap(({ commands }, at) => commands.map((command) => ({ ac: at + 1, command })));
  const gates = [
    ...settings.gates,
    ...gatesForOldTests(ledger).filter(({ command }) => !settings.gates.some((gate) => gate.command === command)),
  ];
  const others = [
    settings.shell && `${settings.shell} (as the shell)`,
    settings.setup !== 'none' && (await suggestedSetUp(ledger)),
  ];
  options.onCommands(
    checks.length > 0
      ? [...new Set([...others.flatMap((each) => each || []), ...[...checks, ...gates].map(({ command }) => command)])]
      : [],
  );

  const fingerprint = await treeWithout(new Git(ledger.project), change.commit, LEDGER);
  const subject = { checks, gates, ticket: { id: 'record', touchedFiles: [] } };
  const trials =
    checks.length > 0
      ? await tryChange(ledger, subject, { ...change, fingerprint }, { ...options, afresh: true })
      : undefined;
  const { with_change: runs = [], without_change: without = [], doubts = [] } = trials ?? {};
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
    return await retry(new PassingLedger(project, scratch), predicate, change, options);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
