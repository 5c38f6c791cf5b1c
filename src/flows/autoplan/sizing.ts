/** How much process a ticket gets. It is looked up in a table, and no agent is asked. */
import { normalisePath, sharedEntries } from '../../core/tickets/touched-files';
import type { Blocks } from '../../ledger/config/auto-settings';
import { pathGlob } from '../../ledger/text/glob';
import { listSome, plural } from '../../ledger/text/lines';

const USUAL_PACKAGES = ['{apps,cmd,crates,internal,libs,packages,services}/*'];
const USUAL_RISKY_PATHS = ['.github/workflows/**', '**/{auth,crypto,migrations,secrets,security}/**'];
const USUAL_RISKY_LABELS = ['risk', 'security'];
const MOST_CRITERIA = 5;

export interface Size {
  route: 'a single loop' | 'plan, build, QA and validate' | 'workers';
  signal: string;
  /** The touched files by package. Those that are in none go with the first. */
  shares: Record<string, string[]>;
  isRisky: boolean;
}

export const riskyAmong = ({ risky_paths = USUAL_RISKY_PATHS }: Blocks['autoplan'], files: string[]): string[] =>
  sharedEntries(files, risky_paths);

function sharesOf({ packages = USUAL_PACKAGES }: Blocks['autoplan'], files: string[]): Size['shares'] {
  const globs = packages.map(normalisePath).map(pathGlob);
  const isPackage = (folder: string) => globs.some((matches) => matches(folder));
  const packageOf = (file: string) =>
    normalisePath(file)
      .split('/')
      .map((_, at, parts) => parts.slice(0, at + 1).join('/'))
      .findLast((folder) => !/[*?{]|\.\w+$/.test(folder) && isPackage(folder));
  const first = files.map(packageOf).find(Boolean) ?? '.';
  const shares: Size['shares'] = {};
  for (const file of files) (shares[packageOf(file) ?? first] ??= []).push(file);
  return shares;
}

export function sizeOf(
  settings: Blocks['autoplan'],
  plan: { files: string[]; criteria: number; labels: string[] },
): Size {
  const { files, criteria, labels } = plan;
  const shares = sharesOf(settings, files);
  const packages = Object.keys(shares);
  const riskyLabels = (settings.risky_labels ?? USUAL_RISKY_LABELS).map((label) => label.toLowerCase());
  const risks = [
    ...riskyAmong(settings, files),
    ...labels.filter((label) => riskyLabels.includes(label.toLowerCase())).map((label) => `the label ${label}`),
  ];
  const isRisky = risks.length > 0;
  const facts = [
    packages.length > 1 ? `${packages.length} packages (${listSome(packages)})` : '1 package',
    criteria === 1 ? '1 criterion' : `${criteria} criteria`,
    isRisky ? `${plural(risks.length, 'risk')} (${listSome(risks)})` : 'no risk',
  ];
  const route =
    packages.length > 1
      ? 'workers'
      : isRisky || criteria > MOST_CRITERIA
        ? 'plan, build, QA and validate'
        : 'a single loop';
  return { route, signal: `${facts.join(', ')}.`, shares, isRisky };
}
