import { Ledger, type WritableLedger } from '../../../ledger/reader/ledger';
import { saveSetting } from '../../../ledger/setup/save-setting';

export const configuredSetUp = ({ config: { worktreeSetup } }: Ledger): string | undefined =>
  worktreeSetup === 'auto' || worktreeSetup === 'none' ? undefined : worktreeSetup;

export const saveSetUp = (ledger: WritableLedger, command: string): void =>
  saveSetting(ledger, 'worktree_setup', command);
