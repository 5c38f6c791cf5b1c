import { issueNumberOf } from '../../core/tickets/issue-fields';
import type { Ledger } from '../../ledger/reader/ledger';
import { autoplanRecord, type Checks } from '../../ledger/records/autoplan';
import type { Ticket } from '../../ledger/tickets/ticket';
import { addressAt } from '../../system/gh';
import type { Mark } from './card';

export function describeChecks(checks: Checks): string {
  const results = Object.values(checks);
  return [...new Set(results)]
    .sort()
    .map((result) => `${results.filter((each) => each === result).length} ${result}`)
    .join(', ');
}

function checksMark(name: string, checks: Checks = {}): Mark[] {
  const results = Object.values(checks);
  if (results.length === 0) return [];
  const tone = results.includes('failed') ? 'error' : results.every((each) => each === 'passed') ? 'good' : 'neutral';
  const detail = Object.entries(checks).map(([check, result]) => `${check}: ${result}`);
  return [{ tone, label: `${name}: ${describeChecks(checks)}`, detail: detail.join('\n') }];
}

/** A ticket's issue, pull request and checks, as far as the ledger knows them. */
export function githubMarks(ledger: Ledger, ticket: Ticket): Mark[] {
  const [issue, pr] = [issueNumberOf(ticket), addressAt(ticket.front.text('pr'), 'pull')];
  const { gates, checks } = (issue && autoplanRecord.read(ledger, ticket.id)) || {};
  const marks: Mark[] = [];
  if (issue) marks.push({ tone: 'neutral', label: `Issue #${issue}`, detail: ticket.front.text('issue-url') ?? '' });
  if (pr) marks.push({ tone: 'neutral', label: `PR #${pr.number}`, detail: pr.url, offer: 'pull-request' });
  return [...marks, ...checksMark('Gates', gates), ...checksMark('CI', checks)];
}
