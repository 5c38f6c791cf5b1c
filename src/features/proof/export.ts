import fs from 'node:fs';
import os from 'node:os';
import { assuranceOf } from '../../core/lifecycle/assurance';
import { doubtsOf } from '../../core/reviews/doubts';
import { summaryOf } from '../../core/reviews/draft';
import { escapeRegExp } from '../../core/tickets/search';
import { isJudgedOnWorkingFiles } from '../../core/verify/criteria-proof';
import { checksOf } from '../../core/verify/run-checks';
import { gatesForOldTests } from '../../core/verify/trials/trials';
import { Refusal } from '../../ledger/model/problem';
import { SIDE_NAMES, SIDES } from '../../ledger/model/vocabulary';
import { Ledger } from '../../ledger/reader/ledger';
import { worktreeRecord } from '../../ledger/records/checkout-records';
import { readRun } from '../../ledger/records/run';
import { readSidecars } from '../../ledger/records/sidecar';
import { readSubmission, type Submission, type Trials } from '../../ledger/records/submission';
import { fromProse } from '../../ledger/text/body';
import { Ticket } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { maskSecrets } from '../../system/secrets';
import { treeOf } from '../../system/trees';
import { PREDICATE_TYPE, STATEMENT_TYPE, type Predicate, type Statement } from './statement';

/** Takes this machine's folders and secrets out of a text. */
function scrubber(ledger: Ledger, { id }: Ticket): (text: string) => string {
  const own = [worktreeRecord.read(ledger, id)?.workdir, ledger.workdir, ledger.project].flatMap(
    (folder) => folder ?? [],
  );
  const others = [os.homedir(), os.tmpdir(), fs.realpathSync(os.tmpdir())].filter((folder) => folder.length > 1);
  const startingWith = (folders: string[], rest: string) =>
    new RegExp(
      `(?<![\\w.])(?:${folders
        .sort((a, b) => b.length - a.length)
        .map(escapeRegExp)
        .join('|')})${rest}`,
      'g',
    );
  const [inProject, elsewhere] = [
    startingWith(own, '(?![\\w.-])'),
    startingWith(others, String.raw`[/\\][^\s"'\x60]*`),
  ];
  return (text) => maskSecrets(text).replace(inProject, '.').replace(elsewhere, '[local path]');
}

function doubtsFor(ledger: Ledger, ticket: Ticket, { accepted = [] }: Submission): Predicate['doubts'] {
  const reviewers = readSidecars(ledger, ticket.id, ticket.round).map(({ side }) => `the ${SIDE_NAMES[side]} review`);
  return doubtsOf(ledger, ticket).map(({ code, message, files, accepted: isAccepted }) => {
    const person = accepted.find((each) => each.code === code);
    return {
      code,
      message,
      files,
      accepted_by: !isAccepted ? [] : person ? [person.by ?? 'a person'] : reviewers,
      reason: person?.why || undefined,
    };
  });
}

function reviewsFor(ledger: Ledger, { id, round, state }: Ticket): Predicate['reviews'] {
  const reviews = readSidecars(ledger, id, round);
  // One alone could reach the other reviewer.
  return (state === 'in-review' && reviews.length < SIDES.length ? [] : reviews).map((review) => ({
    of: SIDE_NAMES[review.side],
    verdict: review.verdict ?? 'invalid',
    by: review.front.text('author'),
    summary: fromProse(summaryOf(review)),
    findings: review.findings.map(({ severity, title }) => `${severity}: ${title}`),
  }));
}

export function trialsFor(ledger: Ledger, { trials }: Pick<Submission, 'trials'>): Predicate['trials'] {
  const runs = (some: Trials['with_change'] = []) =>
    some.map(({ ac, command, ok, evidence }) => {
      const tests = evidence ? readRun(ledger, evidence)?.tests : undefined;
      return {
        criterion: ac,
        command,
        passed: ok,
        tests: tests && { passed: tests.passed, failed: tests.failed, skipped: tests.skipped, unit: tests.unit },
      };
    });
  return {
    with_change: runs(trials?.with_change),
    without_change: runs(trials?.without_change),
    old_tests: runs(trials?.old_tests),
  };
}

export async function exportProof(ledger: Ledger, ticket: Ticket): Promise<Statement> {
  const { id, title, round, state } = ticket;
  const submission = isJudgedOnWorkingFiles(ticket) ? undefined : readSubmission(ledger, id, round);
  if (!submission)
    throw new Refusal(
      'wrong-state',
      `${id} is in ${state}, with no submitted code on record. "ct2 submit ${id}" puts it through its trials.`,
    );
  const [git, { commit, base, patch, branch }, { config }] = [new Git(ledger.project), submission, ledger];
  if (!commit || !patch || !(await git.resolve(`${commit}^{commit}`)))
    throw new Refusal(
      'git',
      `Git has no snapshot of ${id}, so nobody else could check its proof. That takes a ticket which was submitted in a git repository.`,
    );
  const digestOf = async (revision: string) => ({ gitCommit: revision, gitTree: await treeOf(git, revision) });
  const checks = checksOf(ledger, ticket);
  const settings = {
    setup: config.worktreeSetup,
    shell: config.shell || undefined,
    timeout_sec: config.commandTimeoutSeconds,
    test_files: config.testFiles,
    gates: gatesForOldTests(ledger).map(({ name, command }) => ({ name, command })),
  };
  const scrub = scrubber(ledger, ticket);
  const unfit = [...checks, ...settings.gates, { command: settings.setup }]
    .map(({ command }) => scrub(command))
    .find((text) => /\[(masked|local path)\]/.test(text));
  if (unfit)
    throw new Refusal(
      'gate',
      `A command of ${id} holds a secret or a path of this machine, so it cannot travel: ${unfit}\nHave it read that from an environment variable.`,
    );

  const statement: Statement = {
    _type: STATEMENT_TYPE,
    subject: [{ name: branch ?? id, digest: await digestOf(commit) }],
    predicateType: PREDICATE_TYPE,
    predicate: {
      ticket: { id, title, round },
      folder: await git.run('rev-parse', '--show-prefix'),
      base: base === undefined ? undefined : await digestOf(base),
      patch,
      level: assuranceOf(ledger, ticket).level,
      criteria: ticket.criteria.map(({ number, label }) => ({
        text: fromProse(label),
        commands: checks.flatMap(({ ac, command }) => (ac === number ? command : [])),
      })),
      settings,
      trials: trialsFor(ledger, submission),
      doubts: doubtsFor(ledger, ticket, submission),
      reviews: reviewsFor(ledger, ticket),
    },
  };
  return JSON.parse(
    JSON.stringify(statement, (_, value: unknown) => (typeof value === 'string' ? scrub(value) : value)),
  ) as Statement;
}
