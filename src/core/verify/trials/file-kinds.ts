/** Tests say what should hold. The harness decides how they run. All else is source. */
import { baseName } from '../../../ledger/model/paths';
import { Ledger } from '../../../ledger/reader/ledger';
import { touchedBy } from '../../tickets/touched-files';

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|__(tests|snapshots|mocks|fixtures)__|e2e|cypress|testdata|test[-_]?(utils|helpers))\//;
const TEST_NAME =
  /(^|\/)(test_[^/]*|(tests?|spec)\.([cm]?[jt]sx?|py|rs|rb|sh))$|[._-](test|spec)s?(-d)?\.[^/]+$|[a-z]Tests?\.\w+$|\.(snap|bats)$/;
const RUNNER_SETTINGS =
  /(^|\/)((jest|vitest|karma|playwright|cypress|ava)\.(conf|config|setup|workspace)\.[^/]+|\.(mocharc|taprc|rspec)[^/]*|setupTests\.\w+|conftest\.py|noxfile\.py|(pytest|tox)\.ini|phpunit\.xml[^/]*|nextest\.toml)$/;
const PRODUCT_FOLDER = /(^|\/)(src|lib|app|cmd)\//;

export const hasTestName = (file: string): boolean => TEST_NAME.test(file);
export const isRunnerSettings = (file: string): boolean => RUNNER_SETTINGS.test(file);

export const isTestFile = (file: string): boolean =>
  TEST_FOLDER.test(file) || TEST_NAME.test(file) || baseName(file) === 'conftest.py';

/** Such a change cannot be what makes a test pass. */
export const isProse = (file: string): boolean =>
  /\.(md|mdx|rst|adoc)$|(^|\/)(LICENSE|CHANGELOG|\.gitignore)[^/]*$/i.test(file);

export type FileKind = 'test' | 'harness' | 'source';

/** `file` and `called`, the scripts that the checks run, are from the project. */
export function kindOf({ config: { testFiles } }: Ledger, file: string, called: Set<string>): FileKind {
  if (touchedBy(testFiles)(file)) return 'test';
  if (RUNNER_SETTINGS.test(file)) return 'harness';
  if (testFiles.length === 0 && isTestFile(file)) return 'test';
  if (!called.has(file) || PRODUCT_FOLDER.test(file)) return 'source';
  return /check|test|verify|spec/i.test(baseName(file)) ? 'test' : 'harness';
}
