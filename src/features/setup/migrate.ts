import { backfillBaselines } from '../../core/tickets/backfill';
import { LEDGER, paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { compareVersions, PROTOCOL_VERSIONS, protocolStatus } from '../../ledger/reader/protocol';
import { createFiles, createFolders, EMPTY_LINTS } from '../../ledger/setup/layout';
import { createFileWith, replaceFile } from '../../ledger/store/disk';
import { openForWriting, withLedgerLock } from '../../ledger/store/lock';
import { setFields } from '../../ledger/text/frontmatter-edit';
import { compactTimestamp, timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';

export type Migration = { observed: string; target: string } & (
  { state: 'already-current' | 'dry-run' } | { state: 'migrated'; backup: string; changed: string[] }
);

function addCounters(ledger: WritableLedger): string[] {
  return [...new Catalog(ledger).tickets()].flatMap((ticket) => {
    const missing = ['duration-bounce-count', 'total-attempts'].filter((key) => !ticket.front.field(key));
    if (ticket.fault || missing.length === 0) return [];
    const counters = Object.fromEntries(missing.map((key) => [key, '0']));
    replaceFile(ledger, ticket.path, setFields(ticket.text, counters), ticket.text);
    return ticket.path;
  });
}

/** By the version that each starts from. A step can run twice, and returns the paths it changed. */
const STEPS: Record<string, (ledger: WritableLedger) => string[]> = {
  '0.1': (ledger) => [...addCounters(ledger), ...backfillBaselines(ledger).created],
  '0.2': () => [],
  '0.3': (ledger) => [
    ...createFolders(ledger, [`${LEDGER}/lessons`, `${LEDGER}/goals`]),
    ...createFiles(ledger, { [paths.planningLints]: EMPTY_LINTS }),
  ],
};

/** Takes one step, after a backup. The marker is stamped last, so an interrupted step is simply run again. */
export async function migrate(source: Ledger, from: string, { dryRun = false } = {}): Promise<Migration> {
  const ledger = openForWriting(source, { anyProtocol: true });
  const target = PROTOCOL_VERSIONS[PROTOCOL_VERSIONS.findIndex((version) => version === from) + 1]!;
  const { ledger: observed, status, advice = '' } = protocolStatus(ledger);
  if (status !== 'invalid' && compareVersions(observed, target) >= 0)
    return { state: 'already-current', observed, target };
  if (observed !== from) throw new Refusal('wrong-state', `This step starts from protocol ${from}. ${advice}`);
  if (dryRun) return { state: 'dry-run', observed, target };

  const tar = await import('tar');
  const step = (): Migration => {
    const stem = `${paths.migrations}/${compactTimestamp()}-${from}-to-${target}`;
    const backup = `${stem}.tar.gz`;
    const filter = (path: string) => ![paths.staging, paths.migrations].includes(path) && !path.endsWith('.lock');
    createFileWith(ledger, backup, (file) =>
      tar.create({ file, cwd: ledger.project, gzip: true, sync: true, filter }, [LEDGER]),
    );

    const changed = STEPS[from]!(ledger);
    const log = { timestamp: timestamp(), from, to: target, backup, changed: changed.length };
    replaceFile(
      ledger,
      `${stem}.log`,
      Object.entries(log)
        .map(([key, value]) => `${key}: ${value}\n`)
        .join(''),
    );
    replaceFile(ledger, paths.protocolVersion, `${target}\n`);
    return { state: 'migrated', observed, target, backup, changed };
  };
  return withLedgerLock(ledger, step, { anyProtocol: true });
}
