/** A done ticket stays done. What is wrong with it afterwards becomes a new draft. */
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { landFailureRecord } from '../../ledger/records/checkout-records';
import { readRegression, regressedCriteria, type Regression } from '../../ledger/records/regression';
import { formatJson } from '../../ledger/text/json';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog, openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import type { Git } from '../../system/git';
import { baseBranch, newestBase } from '../git/branches/branches';
import { Landings } from '../git/branches/landings';
import { openRepository } from '../git/files/fingerprint';
import { seal } from '../lifecycle/seal';
import { createTicket, type NewTicket } from '../tickets/create';
import { fixerOf, restorerOf } from '../tickets/follow-ups';
import { touchedBy } from '../tickets/touched-files';
import { withLease } from '../verify/turns';
import { standingChecks } from './keep-green';

const EXCERPT_LINES = 20;
const EXCERPT_CHARACTERS = 2000;

const subjectOf = ({ id, title }: Ticket): string => `${id}, ${title.replace(/^\w+:\s*/, '')}`;

const criteriaOf = (done: Ticket, checks: { ac: number; command: string }[], numbers = checks.map(({ ac }) => ac)) =>
  [...new Set(numbers)].map((ac) => ({
    text: done.criteria[ac - 1]?.label ?? `AC${ac} of ticket ${done.id} holds again.`,
    commands: checks.filter((check) => check.ac === ac).map(({ command }) => command),
  }));

const excerptOf = (code: string | undefined) => (code ? { language: 'text', code } : undefined);

function toRestore(done: Ticket, regression: Regression): NewTicket {
  const output = regression.failures[0]?.output
    .trim()
    .slice(-EXCERPT_CHARACTERS)
    .split('\n')
    .slice(-EXCERPT_LINES)
    .join('\n');
  return {
    title: `fix: Restore ${subjectOf(done)}`,
    requirements: [`Restore the behaviour that ticket ${done.id} delivered.`],
    context: `${regressedCriteria(regression)} of ticket ${done.id} held when it was done, and failed a recheck at ${regression.timestamp}.`,
    excerpt: excerptOf(output),
    criteria: criteriaOf(done, regression.failures),
  };
}

/** It depends on the done ticket, so it starts from the approved commit, and the two land together. */
const toLand = (ledger: Ledger, done: Ticket, base: string, conflicts: string[]): NewTicket => ({
  title: `fix: Land ${subjectOf(done)}`,
  requirements: [`Merge ${base} into the work of ticket ${done.id}, and keep the behaviour of both.`],
  context: `Ticket ${done.id} is approved, and does not merge soundly with ${base} as it is now. This branch starts from its approved commit.`,
  excerpt: excerptOf(landFailureRecord.read(ledger, done.id)?.reason),
  criteria: criteriaOf(
    done,
    standingChecks(ledger, done),
    done.criteria.map(({ number }) => number),
  ),
  touchedFiles: [...done.touchedFiles, ...conflicts.filter((file) => !touchedBy(done.touchedFiles)(file))],
  dependsOn: [done.id],
  fields: { mends: `"${done.id}"`, 'plan-exempt': 'It resolves a merge.' },
});

async function conflictsOf(ledger: Ledger, git: Git, done: Ticket): Promise<string[]> {
  const landings = new Landings(ledger, git);
  const [tip, change] = [await newestBase(ledger, git, done), await landings.reviewedChange(done)];
  return tip && change ? (await landings.merge(git, tip, done, change)).conflicts : [];
}

async function draftOnce(ledger: WritableLedger, done: Ticket): Promise<Ticket> {
  const catalog = new Catalog(ledger);
  const draft = (fields: NewTicket, path: string, record: object) =>
    createTicket(
      ledger,
      {
        priority: 'high',
        constraints: ['Mend the code rather than the checks.'],
        touchedFiles: done.touchedFiles,
        ...fields,
      },
      ({ id }) => [{ do: 'write', path, text: formatJson({ ...record, follow_up: id }) }],
    );

  const regression = readRegression(ledger, done.id);
  if (regression) {
    const earlier = restorerOf(catalog, regression);
    return earlier
      ? catalog.read(earlier.name)
      : draft(toRestore(done, regression), paths.regression(done.id), regression);
  }
  const git = await openRepository({ workdir: ledger.project });
  if (!git || (await new Landings(ledger, git).isLanded(done)))
    throw new Refusal('wrong-state', `No regression of ${done.name} is on record. Run "ct2 recheck ${done.id}".`);
  const earlier = fixerOf(catalog, done.id);
  if (earlier) return earlier;
  const [base, conflicts] = [await baseBranch(ledger, git, done), await conflictsOf(ledger, git, done)];
  const failure = landFailureRecord.read(ledger, done.id) ?? {
    reason: `${done.id} does not merge soundly with ${base}.`,
    needs_follow_up: true,
    timestamp: timestamp(),
  };
  return draft(toLand(ledger, done, base, conflicts), landFailureRecord.pathOf(done.id), failure);
}

/** Drafts the ticket that fixes a regression, or a failure to land. Until that has landed, it returns the same one. */
export const draftFollowUp = (ledger: WritableLedger, done: Ticket): Promise<Ticket> =>
  withLease(ledger, `follow-up-${done.id}`, 1, {}, () => draftOnce(ledger, done));

/** The follow-up, ready to be worked on. Its criteria were agreed when the done ticket was sealed. */
export async function sealedFollowUp(ledger: WritableLedger, done: Ticket): Promise<Ticket> {
  const followUp = await draftFollowUp(ledger, done);
  return followUp.state === 'draft' ? openTicket(ledger, (await seal(ledger, followUp.name)).ticket.name) : followUp;
}
