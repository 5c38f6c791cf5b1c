const AGENTS = ['claude', 'codex', 'gemini', 'opencode', 'copilot', 'cursor', 'qwen', 'goose', 'kiro'];

/** Variables under which CT2 finds none of the agents that this machine may have. */
export const NO_AGENTS = Object.fromEntries(AGENTS.map((name) => [`CT2_${name.toUpperCase()}_CMD`, `no-such-${name}`]));
