import spawn from 'cross-spawn';
import path from 'node:path';
import { lastJsonObject } from '../../agents/last-json';
import { costReport, describeUsage, groupedBy, totalsOf } from '../../features/insights/cost';
import { type CostRow, readCosts, recordCost, Usage } from '../../ledger/records/telemetry';
import { plural } from '../../ledger/text/lines';
import { timestamp } from '../../ledger/text/stamps';
import { errnoOf } from '../../system/errors';
import { childEnvironment } from '../../system/processes';
import { formatDuration } from '../../system/time';
import { type CommandSpec, ledgerIn, PROJECT_DIR, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { note, report } from '../support/output';

const line = (name: string, rows: CostRow[]): string =>
  `${name}: ${plural(rows.length, 'call')}, ${formatDuration(totalsOf(rows).duration_ms)}, ${describeUsage(rows)}`;

export const cost: CommandSpec = {
  summary: "Add up the agents' time, tokens and cost, by role and by ticket",
  examples: ['ct2 cost --json'],
  define: (command) =>
    command.argument(...PROJECT_DIR).action((folder, options) => {
      const ledger = ledgerIn(folder);
      const rows = readCosts(ledger);
      const parts = (['role', 'ticket'] as const).flatMap((key) =>
        groupedBy(rows, key).map(([name, own]) => `  ${line(name, own)}`),
      );
      const data = { schema_version: '1', generated_at: timestamp(), ...costReport(ledger, rows) };
      report(options, data, rows.length > 0 ? [line('In all', rows), ...parts] : 'No agent has been run.');
    }),
};

const KEPT_CHARACTERS = 1024 * 1024;

/** From the last JSON object that the agent printed, else from variables that were set beforehand. */
function usageOf(stdout: string): Usage {
  const last = lastJsonObject(stdout);
  const said = Usage.safeParse(last?.usage).data;
  const given = (name: string) => (/^\d*\.?\d+$/.test(process.env[name] ?? '') ? Number(process.env[name]) : undefined);
  return {
    usd: Usage.parse({ usd: last?.total_cost_usd }).usd ?? said?.usd ?? given('CT2_COST_USD'),
    input_tokens: said?.input_tokens ?? given('CT2_INPUT_TOKENS'),
    output_tokens: said?.output_tokens ?? given('CT2_OUTPUT_TOKENS'),
  };
}

export const roleRun: CommandSpec = {
  summary: 'Run a command of your own as a role, and record its time and any usage that it prints',
  examples: ['ct2 role-run --role forge --ticket 014 -- my-agent --quiet'],
  define: (command) =>
    command
      .argument('<command...>', 'after --')
      .requiredOption('--role <role>', 'its CT2_ROLE')
      .option('--ticket <ticket>')
      .option('--goal <slug>')
      .option(...PROJECT_DIR_OPTION)
      .action(async ([program = '', ...args], options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const { role, ticket, goal, json } = options;
        const started = Date.now();
        // An interactive agent needs the terminal itself, and prints no usage there.
        const output = process.stdout.isTTY && !json ? 'inherit' : 'pipe';
        const child = spawn(program, args, {
          cwd: ledger.project,
          env: childEnvironment({ CT2_ROLE: role }),
          stdio: ['inherit', output, 'inherit'],
        });
        let stdout = '';
        child.stdout
          ?.on('data', (chunk: Buffer) => (stdout = stdout.slice(-KEPT_CHARACTERS) + chunk.toString()))
          .pipe(json ? process.stderr : process.stdout);
        process
          .on('SIGINT', () => 'The child has it too, and its end is still to be recorded.')
          .on('SIGTERM', () => child.kill());
        const exitCode = await new Promise<number>((resolve) => {
          child.on('close', (code) => resolve(code ?? 130));
          child.on('error', (error) => {
            note(errnoOf(error) === 'ENOENT' ? `${program} is not installed, or is not on PATH.` : error.message);
            resolve(127);
          });
        });
        const row = {
          ...usageOf(stdout),
          role,
          ticket,
          goal,
          command: path.basename(program),
          exit_code: exitCode,
          duration_ms: Date.now() - started,
        };
        recordCost(ledger, row, started);
        report(options, row, []);
        process.exitCode = exitCode;
      }),
};
