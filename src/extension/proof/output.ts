import * as vscode from 'vscode';
import { readRegression } from '../../ledger/records/regression';
import { MAX_RUN_BYTES } from '../../ledger/records/run';
import { parseObject } from '../../ledger/text/json';
import { plainText } from '../../system/terminal-text';
import { formatDuration } from '../../system/time';
import { VirtualFiles } from '../projects/virtual-files';

function renderRun(run: Record<string, unknown>): string {
  const text = (key: string) => (typeof run[key] === 'string' ? run[key] : undefined);
  const facts = [
    typeof run.exit_code === 'number' && `exit ${run.exit_code}`,
    text('stopped'),
    typeof run.duration_ms === 'number' && formatDuration(run.duration_ms),
    text('timestamp'),
  ];
  const output = text('output') ?? 'This result was reported, and not run by CT2, so no output was kept.';
  const assertion = text('assertion') ? `What failed:\n${text('assertion')}\n\nThe output:\n` : '';
  return plainText(
    `$ ${text('command') ?? text('summary')}\n${facts.filter(Boolean).join(' · ')}\n\n${assertion}${output || '(no output)'}`,
  );
}

/** The kept output of a run: an evidence record, or the failures of a ticket's last recheck. */
export const outputFiles = new VirtualFiles<{ record: string } | { regressed: string; at: string }>(
  'ct2-output',
  (project, source) => {
    const ledger = project.fresh();
    if ('record' in source) {
      const record = parseObject(ledger.read(source.record, MAX_RUN_BYTES));
      return record ? renderRun(record) : 'The record of this run has gone.';
    }
    const { failures = [], timestamp } = readRegression(ledger, source.regressed) ?? {};
    return failures.map((failure) => renderRun({ ...failure, timestamp })).join('\n\n') || 'Its checks pass again.';
  },
);

export const showText = (uri: vscode.Uri): Thenable<unknown> =>
  vscode.window.showTextDocument(uri, { preview: true, viewColumn: vscode.ViewColumn.Beside });
