import { Refusal } from '../../ledger/model/problem';
import type { Decision } from '../../ledger/records/decision';
import { questionsOf } from './questions';

const CODEX_OPTIONS = 3;
const CODEX_HEADER_LENGTH = 12;

interface Formatted {
  payload: object;
  /** What the provider has no room for. */
  dropped: string[];
}

function forCodex(decision: Decision): Formatted {
  const header = [...(decision.text('kind') ?? 'Decision')].slice(0, CODEX_HEADER_LENGTH).join('');
  const all = questionsOf(decision);
  const questions = all.map(({ id, question, options }) => ({
    header,
    id,
    question,
    options: options.slice(0, CODEX_OPTIONS).map((label) => ({ label, description: `Answer "${label}"` })),
  }));
  return {
    payload: {
      provider: 'codex',
      method: 'item/tool/requestUserInput',
      decision_id: decision.id,
      params: { questions },
    },
    dropped: all.flatMap(({ options }) => options.slice(CODEX_OPTIONS).map((option) => `the option "${option}"`)),
  };
}

function forClaude(decision: Decision): Formatted {
  const [first, ...rest] = questionsOf(decision);
  const { role = null, ticket = null, kind = null } = decision.fields;
  const metadata = { decision_id: decision.id, role, ticket, kind };
  return {
    payload: {
      provider: 'claude',
      tool: 'AskUserQuestion',
      arguments: { question: first?.question, options: first?.options, metadata },
    },
    dropped: rest.map(({ question }) => `the question "${question}"`),
  };
}

/** A question in the form that an agent's own prompt tool takes. */
export function formatFor(decision: Decision, provider = decision.text('provider')): Formatted {
  if (decision.isCanvas)
    throw new Refusal('wrong-state', `${decision.id} is a canvas, which no agent's prompt can show.`);
  if (provider === 'codex') return forCodex(decision);
  if (provider === 'claude') return forClaude(decision);
  throw new Refusal('not-found', `There is no format for "${provider}". Give --provider codex or claude.`);
}
