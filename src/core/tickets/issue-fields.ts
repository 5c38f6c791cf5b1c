/** What a ticket's frontmatter says about GitHub. */
import type { Ticket } from '../../ledger/tickets/ticket';

export function issueNumberOf({ front }: Ticket): number | undefined {
  const digits = /^#?(\d+)$/.exec(front.text('issue') ?? '')?.[1];
  return Number(digits) || undefined;
}

/** Anything but a clear no counts, since a typing mistake must not publish the ticket. */
export const isPrivate = ({ front }: Ticket): boolean => !/^(0|false|no|off)$/i.test(front.text('private') ?? 'no');

export const issueFields = ({ number, url }: { number: number; url: string }, source: 'created' | 'adopted') => ({
  issue: String(number),
  'issue-url': url,
  'issue-source': source,
});
