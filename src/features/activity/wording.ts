import { capitalize } from '../../ledger/model/vocabulary';
import type { AgentEvent } from '../../ledger/records/agent-events';
import { formatDuration } from '../../system/time';

const STEPS: Partial<Record<string, string>> = {
  starting: 'Starting',
  shape: 'Planning tickets',
  plan: 'Planning',
  build: 'Building',
  checks: 'Running the checks',
  trials: 'Trying the checks without the change',
  'set-up': 'Setting up a checkout',
  'commit-message': 'Writing the commit message',
  submit: 'Submitting',
};
const REVIEWS: Partial<Record<string, string>> = { 'lens-cc': 'Reviewing quality', 'lens-cx': 'Reviewing correctness' };
const TOOLS = { read: 'Read ', search: 'Searched for ', command: 'Ran ', other: '' };
const OUTCOMES = { asked: 'Asks to', allowed: 'Allowed to', denied: 'Not allowed to' };

/** What a role is doing, such as "Building". */
export const describeDoing = (role: string, step: string): string =>
  role === 'land' ? 'Landing' : ((step === 'review' ? REVIEWS[role] : STEPS[step]) ?? capitalize(step));

export function describeEvent(event: AgentEvent): string {
  switch (event.type) {
    case 'step':
      return `${describeDoing(event.role, event.step)}, with ${event.agent}${event.continues ? ', in the same session' : ''}`;
    case 'tool':
      return TOOLS[event.kind] + event.text;
    case 'edit':
      return `Edited ${event.path}${event.added === undefined ? '' : `  +${event.added} −${event.removed ?? 0}`}`;
    case 'permission':
      return `${OUTCOMES[event.outcome]} ${event.text}`;
    case 'message':
      return `You said: ${event.text}`;
    case 'feedback':
      return `CT2 found: ${event.text}`;
    case 'usage': {
      const tokens = (event.input_tokens ?? 0) + (event.output_tokens ?? 0);
      const cost = event.usd === undefined ? 'no cost reported' : `$${event.usd.toFixed(2)}`;
      return tokens > 0 ? `Used ${tokens.toLocaleString('en')} tokens, ${cost}` : `Used ${cost}`;
    }
    case 'answer':
      return `Answered: ${event.text}`;
    case 'failure':
      return `Failed: ${event.text}`;
    case 'end':
      return `Ended after ${formatDuration(event.duration_ms)}`;
    default:
      return event.text;
  }
}
