import { Option } from '@commander-js/extra-typings';
import { adoptIssue } from '../../features/github/adopt';
import { GitHub } from '../../features/github/client';
import { needsConsent, recordConsent, whatIsPublished, withdrawConsent } from '../../features/github/consent';
import { REVIEW_OUTCOMES } from '../../features/github/finalize';
import { postMergeReady, postSummary } from '../../features/github/merge-ready';
import { mirrorIssue } from '../../features/github/mirror';
import { type GitHubContext, type Publication, validSidecar } from '../../features/github/pull-request';
import { markAddressed, writeTodo } from '../../features/github/respond';
import { postReview, sidecarNamed } from '../../features/github/review';
import { onTicket } from '../../features/github/turn';
import { Refusal } from '../../ledger/model/problem';
import { collect, type CommandSpec, failIf, PROJECT_DIR, TICKET, writableLedgerIn } from '../support/command';
import { reportStep } from '../support/move-report';
import { report } from '../support/output';

const EXITS = { protocol: 1 };
const LENSES = { 'lens-cc': 'cc', 'lens-cx': 'cx' } as const;

async function run(
  options: { json?: boolean },
  folder: string | undefined,
  query: string,
  work: (context: GitHubContext) => Publication | Promise<Publication>,
): Promise<void> {
  const ledger = writableLedgerIn(folder);
  const github = new GitHub(ledger.project);
  const result = await onTicket(ledger, query, async (ticket) => work({ ledger, ticket, github }));
  reportStep(options, result);
  failIf(!result.ok);
}

export const prReview: CommandSpec = {
  summary: 'Post a review to the pull request, once both reviews are in',
  examples: ['ct2 pr-review 014 014-cc-r0.md'],
  exits: EXITS,
  define: (command) =>
    command
      .argument(...TICKET)
      .argument('<review>', 'its name or path in reviews/')
      .argument(...PROJECT_DIR)
      .action((query, name, folder, options) =>
        run(options, folder, query, (context) => postReview(context, sidecarNamed(context, name))),
      ),
};

export const prRespond: CommandSpec = {
  summary: "List the pull request's unresolved threads and review summaries",
  examples: ['ct2 pr-respond 014', 'ct2 pr-respond 014 --mark-addressed 812'],
  exits: EXITS,
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--mark-addressed <id>', 'leave this comment off later lists; repeatable', collect)
      .action((query, folder, options) =>
        run(options, folder, query, (context) =>
          options.markAddressed ? markAddressed(context, options.markAddressed) : writeTodo(context),
        ),
      ),
};

export const prMergeReady: CommandSpec = {
  summary: "Comment on the pull request with one reviewer's approval, or with the verdict",
  examples: ['ct2 pr-merge-ready 014 --reviewer lens-cc', 'ct2 pr-merge-ready 014 --reconciler-summary'],
  exits: EXITS,
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .addOption(
        new Option('--reviewer <lens>', 'whose approval to post')
          .choices(['lens-cc', 'lens-cx'] as const)
          .conflicts(['reconcilerSummary', 'verdict']),
      )
      .option('--reconciler-summary', "post the round's verdict")
      .addOption(
        new Option('--verdict <verdict>', 'refuse unless the ticket has this verdict').choices(REVIEW_OUTCOMES),
      )
      .action((query, folder, options) => {
        const { reviewer, reconcilerSummary, verdict } = options;
        if (!reviewer && !reconcilerSummary) throw new Refusal('usage', 'Give --reviewer or --reconciler-summary.');
        return run(options, folder, query, (context) =>
          reviewer
            ? postMergeReady(context, validSidecar(context, LENSES[reviewer], context.ticket.round))
            : postSummary(context, context.ticket.round, verdict),
        );
      }),
};

export const issueAdopt: CommandSpec = {
  summary: 'Draft a ticket from a GitHub issue',
  examples: ['ct2 issue-adopt 42'],
  exits: { ...EXITS, usage: 1, conflict: 1 },
  define: (command) =>
    command
      .argument('<number>', "the issue's number")
      .argument(...PROJECT_DIR)
      .option('--no-comment', 'do not say on the issue that it has a ticket')
      .action(async (number, folder, options) => {
        const { ticket, issue, warnings } = await adoptIssue(writableLedgerIn(folder), number, options);
        const { name, path } = ticket;
        const notes = [`Drafted ${path}. Give it requirements and criteria, then seal it.`];
        const adopted = { ok: true, ticket: name, issue: String(issue.number), issue_url: issue.url, path };
        reportStep(options, { ...adopted, notes, warnings });
      }),
};

export const issueMirror: CommandSpec = {
  summary: "Bring a ticket's GitHub issue up to date",
  examples: ['ct2 issue-mirror 014 --create'],
  exits: EXITS,
  define: (command) =>
    command
      .argument(...TICKET)
      .argument(...PROJECT_DIR)
      .option('--create', 'make the issue if the ticket has none')
      .option('--close', 'close the issue')
      .option('--comment <text>', 'add a comment')
      .action((query, folder, options) => run(options, folder, query, (context) => mirrorIssue(context, options))),
};

export const githubConsent: CommandSpec = {
  summary: 'Allow the publishing that a board made by other CT2 tools has switched on',
  examples: ['ct2 github-consent'],
  define: (command) =>
    command
      .argument(...PROJECT_DIR)
      .option('--withdraw', 'take it back')
      .action((folder, options) => {
        const ledger = writableLedgerIn(folder);
        (options.withdraw ? withdrawConsent : recordConsent)(ledger);
        const what = needsConsent(ledger) ? '' : whatIsPublished(ledger.config);
        const line = what
          ? `CT2 posts ${what} by itself, as harness.yaml says.`
          : 'CT2 posts no tickets or reviews to GitHub by itself.';
        report(options, { consent: !options.withdraw, publishing: what !== '' }, line);
      }),
};
