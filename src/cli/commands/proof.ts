import { Option } from '@commander-js/extra-typings';
import fs from 'node:fs';
import { text as readAll } from 'node:stream/consumers';
import { LEVELS } from '../../core/lifecycle/assurance';
import { carriedProof } from '../../features/github/carried-proof';
import { exportProof } from '../../features/proof/export';
import { MAX_RECORD_BYTES, parseStatement } from '../../features/proof/statement';
import { verifyProof } from '../../features/proof/verify';
import { asLines, asMarkdown, asMarkdownText } from '../../features/proof/wording';
import { Refusal } from '../../ledger/model/problem';
import { Ledger } from '../../ledger/reader/ledger';
import { openTicket } from '../../ledger/tickets/catalog';
import { describeError } from '../../system/errors';
import { failIf, ledgerIn, PROJECT_DIR_OPTION, TICKET, type CommandSpec } from '../support/command';
import { note, print, printJson, report } from '../support/output';
import { checkProgress, endOfOutput } from '../support/progress';

const REQUIRABLE = ['checked', 'proven'] as const;
/** The checks are the branch's own code. */
const KEPT_FROM_CHECKS = ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITHUB_STEP_SUMMARY'];

interface Flags {
  json?: boolean;
  require?: (typeof REQUIRABLE)[number];
  base?: string;
  pullRequest?: string | true;
}

async function recordAt(file: string): Promise<string> {
  if (file !== '-' && fs.existsSync(file) && !fs.statSync(file).isFile())
    throw new Refusal(
      'unreadable',
      `${file} is not a plain file. Give the file that "ct2 proof export" wrote, or - for standard input.`,
    );
  const text = file === '-' ? await readAll(process.stdin) : new Ledger(process.cwd()).read(file, MAX_RECORD_BYTES);
  if (text === undefined)
    throw new Refusal('not-found', `There is no file ${file}. "ct2 proof export ID > FILE" writes a record.`);
  return text;
}

async function verify(file: string | undefined, flags: Flags, summarise: (markdown: string) => void): Promise<void> {
  const { pullRequest, require: least, base } = flags;
  if ((file === undefined) === (pullRequest === undefined))
    throw new Refusal('usage', 'Give a record, or --pull-request.');
  const { text, ...place } =
    file === undefined
      ? await carriedProof(process.cwd(), pullRequest === true ? undefined : pullRequest)
      : { text: await recordAt(file) };
  if (text === undefined) {
    const none = 'This pull request carries no proof, so nothing was run.';
    summarise(`## Proof\n\n${none}`);
    report(flags, { ok: !least, level: null }, none);
    return failIf(least !== undefined);
  }
  const statement = parseStatement(text);
  if (pullRequest) for (const name of KEPT_FROM_CHECKS) delete process.env[name];
  const say = flags.json ? note : print;
  const { failures, ...found } = await verifyProof(process.cwd(), statement, {
    ...checkProgress(flags),
    ...place,
    ...(base && { bases: [base] }),
    onCommands: (commands) =>
      commands.length > 0 &&
      say(
        [
          'These commands will be run, in clean checkouts:',
          ...commands.map((each) => `  ${each.replaceAll('\n', '\n  ')}`),
          '',
        ].join('\n'),
      ),
  });
  const { predicate } = statement;
  const ok = LEVELS.indexOf(found.level) <= LEVELS.indexOf(least ?? 'reviewed');
  const short = !ok && found.level !== 'unverified' ? [`That is less than the required level, ${least}.`] : [];
  failures.forEach((failure) => note(endOfOutput(failure).join('\n')));
  summarise([asMarkdown(predicate, found), ...short].join('\n\n'));
  const claims = { level: predicate.level, reviews: predicate.reviews, doubts: predicate.doubts };
  report(flags, { ok, ticket: predicate.ticket, ...found, claims }, [...asLines(predicate, found), ...short]);
  failIf(!ok);
}

export const proof: CommandSpec = {
  summary: "Write a ticket's proof to a file that travels, or run such a proof again in any clone",
  examples: ['ct2 proof export 014 > proof.json', 'ct2 proof verify proof.json --require proven'],
  define(command) {
    command
      .command('export')
      .description('print the record of a submitted ticket')
      .argument(...TICKET)
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) => {
        const ledger = ledgerIn(options.projectDir);
        printJson(await exportProof(ledger, openTicket(ledger, query)));
      });
    command
      .command('verify')
      .description(
        "check that a record is about this change, and run its trials again. Use it only where you would run that branch's tests",
      )
      .argument('[file]', 'the record, or - for standard input')
      .addOption(new Option('--require <level>', 'fail below this level').choices(REQUIRABLE))
      .option('--base <branch>', 'the branch that the change is built on, if that is not the default one')
      .option(
        '--pull-request [url]',
        'take the record from this pull request, or from that of the GitHub Actions event',
      )
      .action(async (file, _, self) => {
        const flags: Flags = self.optsWithGlobals();
        const summary = flags.pullRequest && process.env.GITHUB_STEP_SUMMARY;
        const summarise = (markdown: string) => void (summary && fs.appendFileSync(summary, `${markdown}\n`));
        await verify(file, flags, summarise).catch((error: unknown) => {
          summarise(`## Proof\n\nIt was not verified. ${asMarkdownText(describeError(error))}`);
          throw error;
        });
      });
  },
};
