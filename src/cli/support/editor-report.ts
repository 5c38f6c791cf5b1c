import fs from 'node:fs';
import { formatJson } from '../../ledger/text/json';
import type { CheckoutFix } from '../../system/progress';

/** The editor shows a task's output in a terminal, where it cannot read it back, so it names a file for this. */
export const editorReport: {
  warnings: string[];
  exitCode?: number;
  error?: unknown;
  notes?: string[];
  ticket?: string;
  remedy?: CheckoutFix;
} = {
  warnings: [],
};

export function leaveEditorReport(): void {
  if (!process.env.CT2_REPORT_FILE) return;
  // VS Code would show any other exit code as a terminal that has crashed.
  [editorReport.exitCode, process.exitCode] = [Number(process.exitCode ?? 0), 0];
  // The editor may have gone, and its folder with it.
  fs.writeFile(process.env.CT2_REPORT_FILE, formatJson(editorReport), () => undefined);
}
