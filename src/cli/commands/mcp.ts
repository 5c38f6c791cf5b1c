import { Option } from '@commander-js/extra-typings';
import { createRequire } from 'node:module';
import { takeRole } from '../../agents/interactive/seats';
import { ROLES } from '../../ledger/model/vocabulary';
import { type CommandSpec, PROJECT_DIR_OPTION } from '../support/command';
import { cancellation } from '../support/progress';

interface ServerBundle {
  serve(folder: string | undefined, stop: AbortSignal): Promise<void>;
}

export const mcp: CommandSpec = {
  summary: "Serve the board to an agent over MCP, on stdio, with one role's tools",
  examples: ['ct2 mcp --role forge'],
  define: (command) =>
    command
      .addOption(new Option('--role <role>', 'by default $CT2_ROLE; with none, plan and build').choices(ROLES))
      .option(...PROJECT_DIR_OPTION)
      .action(async ({ role, projectDir }) => {
        takeRole(role);
        // The server is a door of its own, in a bundle that no other command pays for.
        const server = createRequire(__filename)('./mcp.js') as ServerBundle;
        await server.serve(projectDir, cancellation());
      }),
};
