/** What our posts are made of: the hidden markers that find them again, and ledger text made fit to post. */
import { withoutTraces } from '../../core/git/branches/pull-request-body';
import type { Config } from '../../ledger/config/config';
import { sha256 } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { maskSecrets } from '../../system/secrets';

/** GitHub refuses a body over 65,536 characters. This leaves room for what we put around it. */
const MAX_LENGTH = 40_000;

export const marker = (text: string): string => `<!-- ct2-${text} -->`;

export const digestOf = (...parts: unknown[]): string => sha256(JSON.stringify(parts)).slice(0, 16);

/** On a line of its own, since a reply that quotes a post has its markers too. */
export const hasMarker = (body: string, start: string): boolean =>
  body.split('\n').some((line) => line.startsWith(start));

export interface Identity {
  markers: string;
  isIt: (body: string) => boolean;
}

const SEALING = '<!-- ct2-sealing:';

/**
 * A revised ticket keeps its pull request and counts rounds from 0 again, so a second marker tells its posts apart.
 * A post without that one is the reference's, and counts.
 */
export function identityOf(ticket: Ticket, round: number, protocolMarker: string): Identity {
  const sealing = `${SEALING} ${digestOf(ticket.sealed, round)} -->`;
  return {
    markers: `${protocolMarker}\n${sealing}`,
    isIt: (body) => hasMarker(body, protocolMarker) && (hasMarker(body, sealing) || !hasMarker(body, SEALING)),
  };
}

/** Masked before it is cut, since half a secret would no longer be recognised. It cannot pass for a marker. */
export function fitted(text: string, maxLength = MAX_LENGTH): string {
  const safe = maskSecrets(text).replace(/<!--(?=\s*ct2-)/g, '<\\!--');
  return safe.length > maxLength ? `${safe.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '')}… (cut)` : safe;
}

export const publicText = ({ tracePreset }: Config, text: string, maxLength?: number): string =>
  fitted(tracePreset === 'clean' ? withoutTraces(text) : text, maxLength).trim();

/** A ticket or a review without its frontmatter. */
export const bodyOf = ({ body }: Pick<Ticket, 'body'>): string => body.lines.map(({ raw }) => raw).join('\n');

export const blocks = (...parts: string[]): string => `${parts.filter(Boolean).join('\n\n')}\n`;
