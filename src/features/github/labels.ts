import { type State, STATES } from '../../ledger/model/vocabulary';
import type { Address } from '../../system/gh';
import { tolerate } from './client';
import type { GitHubContext } from './pull-request';

const COLOURS: Record<State, string> = {
  draft: '6B7280',
  backlog: '1D4ED8',
  'in-progress': 'D97706',
  'in-review': '7C3AED',
  rejected: 'DC2626',
  escalated: 'B91C1C',
  done: '15803D',
};

/** Gives the issue its state's label, and only then takes the other states' away. A label is made when first needed. */
export async function relabel(
  { ledger, ticket, github }: GitHubContext,
  issue: Address,
  present: string[],
): Promise<void> {
  const labelOf = (state: State) => ledger.config.issueLabelPrefix + state;
  const has = (label: string) => present.some((name) => name.toLowerCase() === label.toLowerCase());
  const path = `issues/${issue.number}/labels`;
  const name = labelOf(ticket.state);
  if (!has(name)) {
    // 422 means that the repository has it.
    await github.send(issue, 'POST', 'labels', { name, color: COLOURS[ticket.state] }).catch(tolerate(422));
    await github.send(issue, 'POST', path, { labels: [name] });
  }
  for (const stale of STATES.map(labelOf).filter((label) => label !== name && has(label)))
    await github.send(issue, 'DELETE', `${path}/${encodeURIComponent(stale)}`).catch(tolerate(404));
}
