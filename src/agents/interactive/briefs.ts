import forge from '../../../spec/roles/forge.md';
import helm from '../../../spec/roles/helm.md';
import lens from '../../../spec/roles/lens.md';
import type { Craft } from './seats';

/** `when` tells an agent when to load the brief as a skill. */
export const BRIEFS: Record<Craft, { when: string; text: string }> = {
  helm: { when: 'Plan work as CT2 tickets. Use when asked to write, split, fix or seal tickets.', text: helm },
  forge: { when: 'Build a sealed CT2 ticket and submit it. Use when asked to work on or rework one.', text: forge },
  lens: { when: 'Review a submitted CT2 ticket. Use only in a session that was opened as a lens.', text: lens },
};
