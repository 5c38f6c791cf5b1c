import { Refusal } from '../../ledger/model/problem';

/** Set for our own roles, and by Claude Code and Codex for the commands that they run. */
const AGENT_MARKS = ['CT2_ROLE', 'CLAUDECODE', 'CODEX_THREAD_ID', 'CODEX_SANDBOX'];

export const agentMark = (): string | undefined => AGENT_MARKS.find((name) => process.env[name]);

/** `decision` completes "Only a person can …". */
export function assertPerson(decision: string): void {
  const mark = agentMark();
  if (mark) throw new Refusal('gate', `Only a person can ${decision}, and ${mark} shows that an agent is asking.`);
}
