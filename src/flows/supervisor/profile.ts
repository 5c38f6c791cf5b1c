/** What a run is to do, settled before anything is. An impossible combination is refused, and never weakened. */
import fs from 'node:fs';
import path from 'node:path';
import { baseBranch, newestBase } from '../../core/git/branches/branches';
import { slugOf } from '../../core/tickets/create';
import { configBlock, gatesIn, gatesOf, type RepositoryGate } from '../../core/verify/repository-gates';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { wayFrom } from '../../system/files';
import { Git } from '../../system/git';
import { assertCanLand, parallelObstacle } from '../backlog/readiness';
import { boundaryOf } from '../discover/inputs';
import { outsideCode } from '../plan/proposals';

export const MODES = ['full', 'sweep', 'clean', 'prd', 'milestone', 'design'] as const;
export const THRESHOLDS = ['P1', 'P2', 'P3', 'clean'] as const;
export const DELIVERIES = ['local', 'pr'] as const;
export type Mode = (typeof MODES)[number];
export type DocumentMode = Extract<Mode, 'prd' | 'milestone' | 'design'>;

const RESERVE = 0.2;
const DEFAULTS = { packets: 12, sweep: 3, rounds: 3 };

export interface AutoRequest {
  mode: Mode;
  target: string;
  boundary?: string;
  deliver?: (typeof DELIVERIES)[number];
  timed?: string;
  reviewUntil?: (typeof THRESHOLDS)[number];
  explorers?: number;
  parallel?: number;
  maxPackets?: number;
  maxUsd?: number;
  build?: boolean;
  out?: string;
}

export interface Profile {
  mode: Mode | 'autoplan';
  issue?: { number: number; interactive?: boolean };
  target: string;
  /** The file that the target names, relative to the project. */
  source?: string;
  boundary: string[];
  strategy: string;
  /** The gates, as they were when it was started or resumed, so that the run cannot lower its own bar. */
  harness: RepositoryGate[];
  /** The command that writes them, by the files that it owns. */
  generated: Record<string, string>;
  /** Absent for a run that only writes a document. */
  delivery?: (typeof DELIVERIES)[number];
  document?: string;
  explorers: number;
  /** How many independent packets are built at once. */
  parallel?: number;
  reviewUntil: (typeof THRESHOLDS)[number];
  maxRounds: number;
  maxPackets: number;
  timeboxMs?: number;
  /** The time that had been spent when it was given more. */
  timedFrom?: number;
  maxUsd?: number;
  stopCondition: string;
}

export const isDocumentMode = (mode: string): mode is DocumentMode =>
  mode === 'prd' || mode === 'milestone' || mode === 'design';

export const reserveOf = ({ timeboxMs, timedFrom = 0 }: Profile): number =>
  timeboxMs ? (timeboxMs - timedFrom) * RESERVE : 0;

const refuse = (message: string) => new Refusal('usage', `${message} No run was started.`);

export function millisecondsIn(duration: string): number {
  const [, hours = 0, minutes = 0, seconds = 0] = /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/.exec(duration) ?? [];
  const total = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  if (total === 0) throw refuse(`--timed takes a time such as 45m or 1h30m, and not "${duration}".`);
  return total;
}

/** One word, or a first word with a slash, that ends like a document is a path, so a mistyped one is not taken for a request. */
function sourceOf(ledger: Ledger, target: string): string | undefined {
  const file = [path.resolve(target), ledger.absolute(target)].find(
    (each) => target.length < 250 && fs.existsSync(each) && fs.statSync(each).isFile(),
  );
  if (!file && /^(\S+|\S*[/\\].*)\.(md|markdown|txt|rst|adoc)$/i.test(target))
    throw refuse(`There is no file ${target}. Correct the path, or describe what you want in words.`);
  return file && wayFrom(ledger.project, file);
}

function contradictionIn({
  mode,
  target,
  build,
  deliver,
  reviewUntil,
  explorers = 1,
  maxPackets,
  out,
  boundary,
}: AutoRequest): string | undefined {
  const builds = !isDocumentMode(mode) || build;
  if (target === '' && mode !== 'clean')
    return `${mode} needs a target: ${mode === 'sweep' ? 'the folder to improve' : 'a request, or a file'}.`;
  if (build && mode !== 'design')
    return `--build is for design. ${isDocumentMode(mode) ? `To build a ${mode}, give its file to "ct2 auto full".` : `${mode} builds already.`}`;
  if (!builds && (deliver ?? reviewUntil ?? maxPackets ?? boundary))
    return `${mode} changes no code, so --deliver, --review-until, --max-packets and --boundary do not apply.`;
  if (out && !isDocumentMode(mode)) return `--out names a document, and ${mode} writes none.`;
  if (explorers > 1 && mode !== 'sweep')
    return 'Only a sweep has explorers. To build several tickets at once, give --parallel.';
  if (mode === 'clean' && maxPackets) return 'clean takes on no new scope, so --max-packets does not apply.';
  return mode === 'sweep' && boundary ? "A sweep's target is its boundary. Give one of them." : undefined;
}

export function harnessOf(ledger: Ledger, withParity: boolean): RepositoryGate[] {
  const parity = withParity ? gatesIn(configBlock(ledger, 'autoplan').parity_gates ?? {}) : [];
  return [...gatesOf(ledger), ...parity.map((gate) => ({ ...gate, name: `parity:${gate.name}` }))];
}

export async function assertDeliverable(ledger: Ledger, delivery: Profile['delivery']): Promise<void> {
  const git = await Git.open(ledger.project);
  const { gitStrategy } = ledger.config;
  if (!git || !(await git.resolve('HEAD')) || gitStrategy === 'none')
    throw refuse('Delivering needs a git repository with a commit, and a git_strategy other than none.');
  if (delivery === 'pr' && gitStrategy !== 'branch-per-ticket')
    throw refuse('A pull request needs git_strategy: branch-per-ticket.');
  if (delivery === 'pr' && !(await git.hasRemote())) throw refuse('A pull request needs a remote.');
  if (delivery !== 'pr') await assertCanLand(ledger);
}

/** Only what is uncommitted is taken along, so commits on a side branch would be left behind. */
async function assertNothingCommitted(ledger: Ledger): Promise<void> {
  const git = new Git(ledger.workdir);
  const [base, tip] = [await baseBranch(ledger, git), await newestBase(ledger, git)];
  if (tip && !(await git.isAncestor('HEAD', tip)))
    throw refuse(
      `clean delivers uncommitted changes, and this branch has commits that ${base} lacks. Merge those first.`,
    );
}

function documentPath(ledger: Ledger, mode: DocumentMode, { target, out }: AutoRequest): string {
  const file = out ?? `docs/${mode}/${slugOf(target)}.md`;
  if (outsideCode(file)) throw refuse(`--out has to be inside the project, and ${file} is not.`);
  if (ledger.exists(file)) throw refuse(`${file} exists, and is never overwritten. Name another with --out.`);
  return file;
}

export async function compileProfile(ledger: Ledger, request: AutoRequest): Promise<Profile> {
  const { mode, target, explorers = 1, reviewUntil = 'P1', timed, maxUsd } = request;
  const contradiction = contradictionIn(request);
  if (contradiction) throw refuse(contradiction);
  const [settings, harness] = [configBlock(ledger, 'auto'), gatesOf(ledger)];
  const delivery = !isDocumentMode(mode) || request.build ? (request.deliver ?? 'local') : undefined;
  const timeboxMs = timed === undefined ? undefined : millisecondsIn(timed);
  const source = mode === 'sweep' || mode === 'clean' ? undefined : sourceOf(ledger, target);
  if (delivery) await assertDeliverable(ledger, delivery);
  const obstacle =
    (request.parallel ?? 1) > 1 &&
    (delivery ? await parallelObstacle(ledger) : `${mode} builds nothing, so --parallel does not apply.`);
  if (obstacle) throw refuse(obstacle);
  if (mode === 'clean') await assertNothingCommitted(ledger);
  if (mode === 'clean' && harness.length === 0)
    throw refuse(
      'clean proves the tree by the repository\'s gates, and there are none. Name some under "gates:" in harness.yaml.',
    );

  const ends = [
    isDocumentMode(mode) && `the ${mode} is written and checked`,
    delivery && `every lane is proven and the work is ${delivery === 'pr' ? 'a pull request' : 'landed'}`,
  ];
  return {
    mode,
    target,
    source,
    boundary: boundaryOf(ledger, mode === 'sweep' ? target : (request.boundary ?? '')),
    strategy: ledger.config.gitStrategy,
    harness,
    generated: settings.generated ?? {},
    delivery,
    document: isDocumentMode(mode)
      ? documentPath(ledger, mode, { ...request, target: source ? path.parse(source).name : target })
      : undefined,
    explorers,
    parallel: request.parallel,
    reviewUntil,
    maxRounds: settings.max_review_rounds ?? DEFAULTS.rounds,
    maxPackets: request.maxPackets ?? (mode === 'sweep' ? DEFAULTS.sweep : (settings.max_packets ?? DEFAULTS.packets)),
    timeboxMs,
    maxUsd,
    stopCondition: `${ends.filter(Boolean).join(', and ')}${timed ? `, or ${timed} have passed` : ''}`,
  };
}
