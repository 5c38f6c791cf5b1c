import { Option } from '@commander-js/extra-typings';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { answerSchema } from '../../agents/answer';
import { agentFor } from '../../agents/choose';
import { hiddenFromLenses } from '../../core/reviews/visibility';
import { totalsOf } from '../../features/insights/cost';
import { runLens } from '../../flows/backlog/roles';
import { lensBrief } from '../../flows/review/dossier';
import { describeReviewed } from '../../flows/review/review';
import { ReviewAnswer } from '../../flows/review/verdict';
import { type Vendor, VENDORS } from '../../ledger/config/agent-settings';
import { paths } from '../../ledger/model/paths';
import type { Side } from '../../ledger/model/vocabulary';
import type { Ledger } from '../../ledger/reader/ledger';
import { openForWriting } from '../../ledger/store/lock';
import { type CommandSpec, ledgerIn, PROJECT_DIR } from '../support/command';
import { editorReport } from '../support/editor-report';
import { note, printJson, report } from '../support/output';
import { minutesCap, runContextFor, STOPPED, tokensCap, usdCap } from '../support/run-options';

function dryRun(ledger: Ledger, side: Side, use: Vendor | undefined) {
  const { name, argv, adapter, settings } = agentFor(ledger, `lens-${side}`, use);
  const call = {
    argv,
    settings,
    cwd: ledger.project,
    env: {},
    writes: false,
    hidden: hiddenFromLenses(ledger),
    schema: answerSchema(ReviewAnswer),
    scratch: fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-agent-')),
  };
  const command = [...argv, ...adapter.launch(call).args];
  fs.rmSync(call.scratch, { recursive: true });
  return {
    agent: name,
    role: `ct2-lens-${side}`,
    adapter: ledger.absolute(paths.lensRules(side)),
    project_dir: ledger.project,
    command,
    stdin: true,
  };
}

export const lens = (side: Side): CommandSpec => ({
  summary: `Have an agent review, as the ${side} side, each submitted ticket that lacks that review`,
  examples: [`ct2 lens-${side} --ticket 014`],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .addOption(new Option('--ticket <ticket>', 'only this ticket').conflicts('watch'))
      .addOption(new Option('--agent <agent>', 'in place of the one that is configured').choices(VENDORS))
      .option('--watch', 'then wait for more')
      .addOption(new Option('--once', 'stop when none is left, as it does by default').hideHelp())
      .option('--dry-run', 'print how the agent would be started')
      .option('--print-objective', 'print the brief that each review starts with')
      .addOption(minutesCap())
      .addOption(tokensCap())
      .addOption(usdCap())
      .action(async (folder, options) => {
        const ledger = ledgerIn(folder);
        if (options.printObjective)
          return report(options, { objective: lensBrief(ledger, side) }, lensBrief(ledger, side));
        if (options.dryRun || process.env.CT2_LENS_DRY_RUN === '1')
          return printJson(dryRun(ledger, side, options.agent));
        const context = runContextFor(openForWriting(ledger), options, { patient: options.watch });
        const reviews = await runLens(context, side, options);
        const stopped = reviews.filter(({ blocked }) => blocked);
        stopped.map(describeReviewed).forEach(note);
        editorReport.notes = reviews.map(describeReviewed);
        const lines =
          reviews.length > 0
            ? reviews.filter(({ blocked }) => !blocked).map(describeReviewed)
            : `No ticket waits for the ${side} review.`;
        const results = reviews.map(({ ticket, verdict = null, blocked, state }) => ({
          ticket,
          verdict,
          blocked,
          state,
        }));
        report(options, { results, usage: totalsOf(context.usages) }, lines);
        if (stopped.length > 0) process.exitCode = STOPPED;
      }),
});
