/** A done ticket stays done. What is wrong with it afterwards becomes a new draft. */
import { paths } from '../../ledger/model/paths';
import { Refusal } from '../../ledger/model/problem';
import { OPEN_STATES } from '../../ledger/model/vocabulary';
import type { Ledger, WritableLedger } from '../../ledger/reader/ledger';
import { landFailureRecord } from '../../ledger/records/checkout-records';
import { readRegression, regressedCriteria, type Regression } from '../../ledger/records/regression';
import type { Effect } from '../../ledger/store/journal';
import { formatJson } from '../../ledger/text/json';
import { Catalog } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { baseBranch } from '../git/branches/branches';
import { Landings } from '../git/branches/landings';
import { openRepository } from '../git/files/fingerprint';
import { createTicket, type NewTicket } from '../tickets/create';
import { sealedBindings } from '../verify/run-checks';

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
const toLand = (ledger: Ledger, done: Ticket, base: string): NewTicket => ({
  title: `fix: Land ${subjectOf(done)}`,
  requirements: [`Merge ${base} into the work of ticket ${done.id}, and keep the behaviour of both.`],
  context: `Ticket ${done.id} is approved, and does not merge soundly with ${base} as it is now. This branch starts from its approved commit.`,
  excerpt: excerptOf(landFailureRecord.read(ledger, done.id)?.reason),
  criteria: criteriaOf(
    done,
    sealedBindings(ledger, done),
    done.criteria.map(({ number }) => number),
  ),
  dependsOn: [done.id],
  fields: { mends: `"${done.id}"` },
});

/** The open ticket that will land a done one. */
export const fixerOf = (catalog: Catalog, id: string): Ticket | undefined =>
  [...catalog.tickets(OPEN_STATES)].find(({ front }) => front.text('mends') === id);

/** Drafts the ticket that mends a regression, or a failure to land. Asked twice, it returns the same one while that is open. */
export async function draftFollowUp(ledger: WritableLedger, done: Ticket): Promise<Ticket> {
  const catalog = new Catalog(ledger);
  const draft = (fields: NewTicket, alongside?: (ticket: Ticket) => Effect[]) =>
    createTicket(
      ledger,
      {
        priority: 'high',
        constraints: ['Mend the code rather than the checks.'],
        touchedFiles: done.touchedFiles,
        ...fields,
      },
      alongside,
    );

  const regression = readRegression(ledger, done.id);
  if (regression) {
    const earlier = catalog.withId(regression.follow_up ?? '').find(({ state }) => state !== 'done');
    if (earlier) return catalog.read(earlier.name);
    return draft(toRestore(done, regression), ({ id }) => [
      { do: 'write', path: paths.regression(done.id), text: formatJson({ ...regression, follow_up: id }) },
    ]);
  }
  const git = await openRepository(ledger);
  if (!git || (await new Landings(ledger, git).isLanded(done)))
    throw new Refusal('wrong-state', `No regression of ${done.name} is on record. Run "ct2 recheck ${done.id}".`);
  return fixerOf(catalog, done.id) ?? draft(toLand(ledger, done, await baseBranch(ledger, git, done)));
}
