import { isatty } from 'node:tty';
import { Refusal } from '../../ledger/model/problem';

/** Set for our own roles, and by agents for the commands that they run. */
const AGENT_MARKS = [
  'CT2_ROLE',
  'CLAUDE_CODE_CHILD_SESSION',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'GEMINI_CLI',
  'OPENCODE',
];

/** Claude Code's editor extension sets CLAUDECODE in a person's terminal too, so that counts only where there is none. */
export const agentMark = (): string | undefined =>
  AGENT_MARKS.find((name) => process.env[name]) ?? (process.env.CLAUDECODE && !isatty(0) ? 'CLAUDECODE' : undefined);

/** `decision` completes "Only a person can …". */
export function assertPerson(decision: string): void {
  const mark = agentMark();
  if (mark) throw new Refusal('gate', `Only a person can ${decision}, and ${mark} shows that an agent is asking.`);
}
