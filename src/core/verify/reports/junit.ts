import fs from 'node:fs';
import path from 'node:path';
import type { TestReport } from '../../../ledger/records/run';
import { describeError } from '../../../system/errors';
import { filesUnder } from '../../../system/files';
import type { Progress } from '../../../system/progress';
import { maskSecrets } from '../../../system/secrets';
import { oneLine, plainText } from '../../../system/terminal-text';
import { Tally } from './tally';

/** Names a folder for each run. Any runner that leaves JUnit XML there is understood. */
export const JUNIT_FOLDER = 'CT2_JUNIT_DIR';

const MOST_FILES = 2000;
const MAX_BYTES = 8 * 1024 * 1024;
const MAX_ASSERTION_LENGTH = 1000;

type Element = Record<string, unknown>;

function* testCasesIn(node: unknown): Generator<Element> {
  for (const [tag, children] of typeof node === 'object' && node ? Object.entries(node) : [])
    for (const child of [children].flat())
      if (tag === 'testcase') yield typeof child === 'object' ? (child as Element) : {};
      else yield* testCasesIn(child);
}

/** Undefined if there is no report, or one that cannot be used. */
export async function readJUnit(
  folder: string,
  onWarning: Progress['onWarning'],
): Promise<{ tests?: TestReport; assertion?: string } | undefined> {
  try {
    const files = filesUnder(folder, '.')
      .filter((file) => file.endsWith('.xml'))
      .map((file) => path.join(folder, file));
    if (files.length === 0) return undefined;
    const stats = files.map((file) => fs.statSync(file));
    if (
      files.length > MOST_FILES ||
      stats.some((each) => !each.isFile()) ||
      stats.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES
    )
      throw new Error(`it has to be at most ${MOST_FILES} plain files, of 8 MiB in all`);
    const { XMLParser } = await import('fast-xml-parser');
    const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '@', parseTagValue: false });
    const [tally, text] = [new Tally(), (value: unknown) => (typeof value === 'string' ? value : '')];
    let assertion: string | undefined;
    tally.count();
    for (const file of files) {
      // Entities of a report's own could grow without bound, and no runner declares any.
      const xml = fs.readFileSync(file, 'utf8');
      if (xml.includes('<!ENTITY')) throw new Error(`${path.basename(file)} declares entities`);
      for (const test of testCasesIn(parser.parse(xml, true))) {
        const [failure] = [test.failure ?? test.error].flat();
        const status = failure !== undefined ? 'failed' : test.skipped !== undefined ? 'skipped' : 'passed';
        tally.count({ [status]: 1 });
        tally.name(status, oneLine(`${text(test['@classname'])} ${text(test['@name'])}`));
        assertion ||= text(failure) || text((failure as Element | undefined)?.['@message']);
      }
    }
    return {
      tests: tally.report(),
      assertion: assertion && maskSecrets(plainText(assertion)).slice(0, MAX_ASSERTION_LENGTH),
    };
  } catch (error) {
    return void onWarning?.(
      `The report in ${JUNIT_FOLDER} was not used, so the command's output and exit code decide: ${describeError(error)}`,
    );
  }
}
