import type { TestCounts, TestReport, TestStatus } from '../../../ledger/records/run';
import { maskSecrets } from '../../../system/secrets';

const MOST_NAMES = 10_000;
const MAX_NAME_LENGTH = 300;

/** What the runners in one command have said so far. A command may run several, so their counts add up. */
export class Tally {
  private counts: TestCounts | undefined;
  private readonly names = { passed: new Set<string>(), failed: new Set<string>(), skipped: new Set<string>() };

  /** With no counts, it notes that a runner found nothing to run. */
  count({ passed = 0, failed = 0, skipped = 0, unit }: Partial<TestCounts> = {}): void {
    const sum = (this.counts ??= { passed: 0, failed: 0, skipped: 0 });
    Object.assign(
      sum,
      { passed: sum.passed + passed, failed: sum.failed + failed, skipped: sum.skipped + skipped },
      unit && { unit },
    );
  }

  name(status: TestStatus, name: string): void {
    if (this.names[status].size < MOST_NAMES) this.names[status].add(name.trim().slice(0, MAX_NAME_LENGTH));
  }

  /** Undefined if no runner that we know has spoken. */
  report(): TestReport | undefined {
    if (!this.counts) return undefined;
    const { passed, failed, skipped, unit } = this.counts;
    const listed = (status: TestStatus) =>
      this.names[status].size === 0 ? [] : maskSecrets([...this.names[status]].join('\n')).split('\n');
    const counts = { passed: Math.max(0, passed), failed: Math.max(0, failed), skipped: Math.max(0, skipped), unit };
    return { ...counts, names: { passed: listed('passed'), failed: listed('failed'), skipped: listed('skipped') } };
  }
}
