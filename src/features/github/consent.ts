/** Whether anything may go to GitHub without a command that asks for it. */
import { assertRole } from '../../core/tickets/roles';
import type { Config } from '../../ledger/config/config';
import { paths } from '../../ledger/model/paths';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { createFile, removeFile } from '../../ledger/store/disk';
import { timestamp } from '../../ledger/text/stamps';

const CONSENT = `${paths.meta}/github-consent`;
const ASKED = `${paths.meta}/github-consent-asked`;

export const publishesReviews = (config: Config): boolean => config.reviewPublication === 'pr-and-sidecar';
export const mirrorsIssues = (config: Config): boolean => config.githubEnabled && config.issueMirror !== 'off';
export const publishesAnything = (config: Config): boolean =>
  publishesReviews(config) || mirrorsIssues(config) || config.publishProof;

/** The reference switches publishing on unasked. Its `harness.yaml` has no `proof` key, and ours always has. */
const isFromReference = (ledger: Ledger): boolean => !/^proof[ \t]*:/m.test(ledger.readIfAble(paths.config) ?? '');

export const needsConsent = (ledger: Ledger): boolean =>
  publishesAnything(ledger.config) && !ledger.exists(CONSENT) && isFromReference(ledger);

export function recordConsent(ledger: WritableLedger): void {
  assertRole([], 'allow publishing to GitHub');
  createFile(ledger, CONSENT, `${timestamp()}\n`);
}

export function withdrawConsent(ledger: WritableLedger): void {
  removeFile(ledger, CONSENT);
}

/** What the configuration sends, as it completes "posts …". */
export const whatIsPublished = (config: Config): string =>
  [
    mirrorsIssues(config) && 'tickets as GitHub issues',
    publishesReviews(config) && 'reviews to pull requests',
    config.publishProof && 'proofs to pull requests',
  ]
    .filter(Boolean)
    .join(' and ');

/** The request for consent, the first time only. */
export function askOnce(ledger: WritableLedger): string[] {
  if (ledger.exists(ASKED) || !createFile(ledger, ASKED, `${timestamp()}\n`)) return [];
  const cause = `harness.yaml posts ${whatIsPublished(ledger.config)}, which other CT2 tools switch on unasked`;
  return [`Nothing was sent to GitHub. ${cause}. "ct2 github-consent" allows it. This is not said again.`];
}
