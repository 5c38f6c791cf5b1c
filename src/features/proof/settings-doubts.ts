/** A record chooses its own shell and set-up, and either could decide a trial in place of the change. */

import { isDisposable } from '../../core/git/setup/outputs';
import { isRunnerSettings, isTestFile, kindOf } from '../../core/verify/trials/file-kinds';
import { filesRunBy } from '../../core/verify/trials/shell';
import type { Ledger } from '../../ledger/reader/ledger';
import type { Predicate } from './statement';

const ORDINARY_SHELL = /^(\/(usr\/)?bin\/)?(sh|bash|zsh|dash|pwsh|powershell|cmd)(\.exe)?$/;

/** A verifier has doubts of its own, beside those that a ledger stores. */
export interface FoundDoubt {
  code: string;
  message: string;
  files: string[];
}

/** `written` is what set-up made or changed. */
export function settingsDoubts(ledger: Ledger, { settings, criteria }: Predicate, written: string[]): FoundDoubt[] {
  const called = new Set(criteria.flatMap(({ commands }) => commands.flatMap(filesRunBy)));
  const isTest = (entry: string) =>
    isTestFile(entry) || isTestFile(`${entry}/`) || isRunnerSettings(entry) || kindOf(ledger, entry, called) === 'test';
  const tests = written.filter((entry) => !isDisposable(entry) && isTest(entry));
  const doubts: FoundDoubt[] = [];
  if (settings.shell && !ORDINARY_SHELL.test(settings.shell))
    doubts.push({
      code: 'unusual-shell',
      message: `The record runs its checks with ${settings.shell}, which is not an ordinary shell and could report any result.`,
      files: [],
    });
  if (tests.length > 0)
    doubts.push({
      code: 'set-up-writes-tests',
      message: 'Set-up creates or changes test files, so the tests that ran may not be those of the commit.',
      files: tests,
    });
  return doubts;
}
