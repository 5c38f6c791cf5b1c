import { text } from 'node:stream/consumers';
import { guardToolUse } from '../../agents/interactive/guard/guard';
import { Refusal } from '../../ledger/model/problem';
import { describeError } from '../../system/errors';
import type { CommandSpec } from '../support/command';

export const guard: CommandSpec = {
  summary: "Claude Code's PreToolUse hook: exit 2, with the reason, if $CT2_ROLE may not make the call on stdin",
  examples: [`echo '{"tool_name": "Write", "tool_input": {"file_path": ".ct2/done/014-retry.md"}}' | ct2 guard`],
  define: (command) =>
    command.action(async () => {
      try {
        await guardToolUse(process.stdin.isTTY ? '' : await text(process.stdin));
      } catch (error) {
        // Any other exit code would let the call through.
        throw new Refusal('gate', `CT2 stopped this. ${describeError(error)}`);
      }
    }),
};
