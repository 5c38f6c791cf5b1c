import fs from 'node:fs';
import { paths } from '../ledger/model/paths';
import type { WritableLedger } from '../ledger/reader/ledger';
import { writablePath } from '../ledger/store/disk';
import { lineMasker } from '../system/secrets';
import { plainText } from '../system/terminal-text';

const MAX_BYTES = 16 * 1024 * 1024;

/** What an agent was asked and what it did, written as it happens. No secret reaches the disk. */
export class Transcript {
  readonly path: string;
  private readonly descriptor: number;
  private readonly mask = lineMasker();
  private size = 0;

  /** `label` is the ticket, the role and the step. */
  constructor(ledger: WritableLedger, label: string) {
    this.path = `${paths.transcripts}/${new Date().toISOString().replace(/[-:.]/g, '')}-${label}.log`;
    this.descriptor = fs.openSync(writablePath(ledger, this.path), 'a', 0o600);
  }

  write(text: string): void {
    if (this.size > MAX_BYTES) return;
    this.size += fs.writeSync(this.descriptor, `${plainText(text).split('\n').map(this.mask).join('\n')}\n`);
    if (this.size > MAX_BYTES) fs.writeSync(this.descriptor, 'The rest is left out.\n');
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}
