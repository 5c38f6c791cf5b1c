import { InvalidArgumentError } from '@commander-js/extra-typings';
import { idOf } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { type EvidenceKind, recordEvidence } from '../../ledger/records/evidence';
import { Catalog } from '../../ledger/tickets/catalog';
import { type BaseCommand, type CommandSpec, failIf, integer, ledgerIn, PROJECT_DIR_OPTION } from '../support/command';
import { report, warn } from '../support/output';

function yesOrNo(text: string): boolean {
  if (/^(1|true|yes|ok|pass|0|false|no|fail)$/i.test(text)) return /^(1|true|yes|ok|pass)$/i.test(text);
  throw new InvalidArgumentError('Use true or false.');
}

const OK = ['--ok <ok>', 'whether it went well', yesOrNo] as const;

const kindCommand = (parent: BaseCommand, kind: EvidenceKind, summary: string) =>
  parent
    .command(kind)
    .description(summary)
    .requiredOption('--ticket <ticket>', 'the ticket that it is about')
    .requiredOption('--summary <text>', 'what it shows')
    .option('--verifier <name>', 'who or what judged it')
    .option('--parent-id <id>', 'the evidence that it follows from')
    .option('--produced-by-agent <label>', 'the agent that made it')
    .option(...PROJECT_DIR_OPTION);

const runCommand = (parent: BaseCommand, kind: EvidenceKind, summary: string) =>
  kindCommand(parent, kind, summary)
    .requiredOption('--exit-code <code>', 'how it ended', integer)
    .option('--ac <number>', 'the criterion that it is about')
    .option('--round <round>', 'the review round');

type SharedOptions = ReturnType<ReturnType<typeof kindCommand>['opts']> & {
  ac?: string;
  round?: string;
  path?: string;
};

export const evidence: CommandSpec = {
  summary: 'Record what you ran or saw. It runs nothing, so it never makes a criterion proven',
  examples: ['ct2 evidence command --ticket 014 --round 0 --command "npm test" --exit-code 0 --summary "all green"'],
  exits: { 'no-ledger': 2 },
  define(parent) {
    function save(kind: EvidenceKind, options: SharedOptions, ok: boolean, record: Record<string, unknown>): void {
      const ledger = ledgerIn(options.projectDir);
      const { ticket, summary, ac, round, verifier, parentId, producedByAgent, path } = options;
      const tags = { ac, round, verifier, parent_id: parentId, produced_by_agent: producedByAgent };
      const claim = recordEvidence(ledger, { kind, ticket, ok, summary, record, claim: tags, isReported: true });
      if (new Catalog(ledger).withId(idOf(ticket)).length === 0)
        warn(`No ticket has the id ${idOf(ticket)}, so this counts for none.`);
      if (path !== undefined && !ledger.exists(path)) warn(`There is no file ${path} in the project.`);
      report(parent.opts(), claim, `${claim.id} ${claim.path}`);
      failIf(!ok);
    }

    runCommand(parent, 'command', 'a command and its exit code')
      .requiredOption('--command <command>', 'what was run')
      .action((options) =>
        save('command', options, options.exitCode === 0, { command: options.command, exit_code: options.exitCode }),
      );

    runCommand(parent, 'verifier', 'the result of a named checker')
      .requiredOption('--name <name>', 'the checker')
      .option('--details <text>', 'more about the result', '')
      .option(...OK)
      .option('--allow-ok-override', 'let --ok contradict the exit code')
      .action((options) => {
        const { name, details, exitCode, ok = exitCode === 0 } = options;
        if (ok !== (exitCode === 0) && !options.allowOkOverride) {
          throw new Refusal(
            'usage',
            `--ok ${ok} contradicts exit code ${exitCode}. Add --allow-ok-override if you mean it.`,
          );
        }
        save('verifier', options, ok, { name, details, exit_code: exitCode });
      });

    kindCommand(parent, 'artifact', 'a file that the work produced')
      .requiredOption('--path <path>', 'the file')
      .option('--artifact-type <type>', 'what sort of file', 'file')
      .option(...OK)
      .action((options) =>
        save('artifact', options, options.ok ?? true, {
          source_path: options.path,
          artifact_type: options.artifactType,
        }),
      );

    kindCommand(parent, 'screenshot', 'a picture')
      .requiredOption('--path <path>', 'the file')
      .option(...OK)
      .action((options) => save('screenshot', options, options.ok ?? true, { source_path: options.path }));

    kindCommand(parent, 'hook-event', "an event from an agent's hook")
      .requiredOption('--hook <name>', 'the hook')
      .requiredOption('--event <name>', 'the event')
      .option(...OK)
      .action((options) =>
        save('hook-event', options, options.ok ?? true, { hook: options.hook, event: options.event }),
      );
  },
};
