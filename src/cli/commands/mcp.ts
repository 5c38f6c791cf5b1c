import { Option } from '@commander-js/extra-typings';
import { createRequire } from 'node:module';
import { ROLES } from '../../ledger/vocabulary';
import { takeRole } from '../../workflow/self-driven/seats';
import { type CommandSpec, PROJECT_DIR_OPTION } from '../command';
import { cancellation } from '../progress';

interface ServerBundle {
  serve(folder: string | undefined, stop: AbortSignal): Promise<void>;
}

export const mcp: CommandSpec = {
  summary: "Serve the ledger to an agent over MCP, on stdio, with one role's tools",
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
