import { paths } from '../../../ledger/model/paths';
import { Ledger, type WritableLedger } from '../../../ledger/reader/ledger';
import { replaceFile } from '../../../ledger/store/disk';

export const configuredSetUp = ({ config: { worktreeSetup } }: Ledger): string | undefined =>
  worktreeSetup === 'auto' || worktreeSetup === 'none' ? undefined : worktreeSetup;

/** Writes `worktree_setup`, and leaves every other line of the settings as it is. */
export function saveSetUp(ledger: WritableLedger, command: string): void {
  const text = ledger.read(paths.config);
  const lineBreak = text?.includes('\r\n') ? '\r\n' : '\n';
  const others = (text ?? '').replace(/^worktree_setup\s*:.*(\r?\n[ \t]+.*)*(\r?\n)?/gm, '');
  const line = `worktree_setup: ${JSON.stringify(command)}${lineBreak}`;
  replaceFile(ledger, paths.config, others + (/(^|\n)$/.test(others) ? '' : lineBreak) + line, text);
}
