/** What a merged result has to pass before the base moves to it. */
import { AdvisedRefusal, Refusal } from '../../ledger/model/problem';
import { Ledger, type WritableLedger } from '../../ledger/reader/ledger';
import { retiredRecord } from '../../ledger/records/checkout-records';
import { readRegression, writeRegression } from '../../ledger/records/regression';
import { listSome } from '../../ledger/text/lines';
import { timestamp } from '../../ledger/text/stamps';
import { Catalog } from '../../ledger/tickets/catalog';
import { Ticket } from '../../ledger/tickets/ticket';
import { describeError } from '../../system/errors';
import { Git } from '../../system/git';
import type { Progress } from '../../system/progress';
import { oneLine } from '../../system/terminal-text';
import { landingOf } from '../git/branches/landings';
import { filesChanged } from '../reviews/change';
import { assertPerson } from '../tickets/person';
import { touchedBy } from '../tickets/touched-files';
import { compareWithBase, runOnCommit } from '../verify/clean-runs';
import { announcedGates, gatesOf, type RepositoryGate } from '../verify/repository-gates';
import { announced, type CheckProgress, type CheckResult, checksOf } from '../verify/run-checks';
import { describeRun } from '../verify/run-wording';

export interface Merge {
  base: string;
  /** The tip of the base, and the commit that it would move to. */
  onto: string;
  merged: string;
}

export const failedChecks = (results: CheckResult[]): string =>
  listSome(results.filter(({ ok }) => !ok).map(({ ac, command }) => `AC${ac} (${command})`));

/** The checks of a done ticket that still have to pass. */
export function standingChecks(ledger: Ledger, ticket: Ticket) {
  const retired = retiredRecord.read(ledger, ticket.id)?.criteria ?? [];
  return checksOf(ledger, ticket).filter(({ ac }) => !retired.some((each) => each.ac === ac));
}

/** For when a later ticket changes that behaviour on purpose. */
export function retireChecks(ledger: WritableLedger, ticket: Ticket, numbers: number[], reason: string): void {
  assertPerson('retire a check');
  if (reason.trim() === '') throw new Refusal('usage', 'Say why the check no longer has to pass, with --reason.');
  const unbound = numbers.find((number) => !checksOf(ledger, ticket).some(({ ac }) => ac === number));
  if (unbound !== undefined) throw new Refusal('usage', `${ticket.name} has no check for AC${unbound}.`);
  const others = retiredRecord.read(ledger, ticket.id)?.criteria.filter(({ ac }) => !numbers.includes(ac)) ?? [];
  retiredRecord.write(ledger, ticket.id, {
    criteria: [...others, ...numbers.map((ac) => ({ ac, reason: oneLine(reason), timestamp: timestamp() }))],
  });
  const regression = readRegression(ledger, ticket.id);
  if (regression)
    writeRegression(ledger, ticket.id, {
      ...regression,
      failures: regression.failures.filter(({ ac }) => !numbers.includes(ac)),
    });
}

function checksOfLanded(ledger: Ledger, files: string[], landing: Ticket[], onWarning: Progress['onWarning']) {
  return [...new Catalog(ledger).tickets(['done'])].flatMap((ticket) => {
    const { id, touchedFiles } = ticket;
    if (
      ticket.fault ||
      landing.some((each) => each.id === id) ||
      !files.some(touchedBy(touchedFiles)) ||
      landingOf(ledger, id) !== 'landed'
    )
      return [];
    try {
      return standingChecks(ledger, ticket).map((check) => ({ ...check, id }));
    } catch (error) {
      onWarning?.(describeError(error));
      return [];
    }
  });
}

/** `tickets` are those that land, the asked-for one last. Returns warnings of what fails on the base too. */
export async function assertGreen(
  ledger: Ledger,
  { base, onto, merged }: Merge,
  tickets: Ticket[],
  options: CheckProgress & { gates?: RepositoryGate[] },
): Promise<string[]> {
  const { id } = tickets.at(-1)!;
  const fix = `"ct2 follow-up ${id}" drafts a ticket to fix that.`;
  const refuse = (what: string, advice = fix) =>
    new AdvisedRefusal('diverged', `Merged with ${base}, ${what}. Nothing was changed.`, advice);
  const files = (await filesChanged(new Git(ledger.project), onto, merged)).flatMap(({ path, from = path }) => [
    path,
    from,
  ]);
  for (const ticket of tickets) {
    const failed = failedChecks(
      await runOnCommit(ledger, merged, standingChecks(ledger, ticket), {
        ...announced(options),
        purpose: 'landing',
        ticket,
        mustStart: files,
      }),
    );
    if (failed) throw refuse(`${ticket.id} fails ${failed}`);
  }

  const commits = { commit: merged, base: onto };
  const gates = await compareWithBase(ledger, commits, options.gates ?? gatesOf(ledger), {
    ...announcedGates(options),
    purpose: 'landing',
  });
  const [gate] = gates.broken;
  if (gate) throw refuse(`${id} breaks the ${gate.name} gate: "${gate.command}" ${describeRun(gate)}`);

  const landed = await compareWithBase(ledger, commits, checksOfLanded(ledger, files, tickets, options.onWarning), {
    ...options,
    purpose: 'landing',
    onJob: (check) => options.onWait?.(`AC${check.ac} of ${check.id} running: ${check.command}`),
  });
  const [check] = landed.broken;
  if (check)
    throw refuse(
      `${id} breaks AC${check.ac} of the landed ticket ${check.id}: "${check.command}" ${describeRun(check)}`,
      `${fix} If that behaviour is meant to change, run "ct2 recheck ${check.id} --retire ${check.ac} --reason TEXT" and land again.`,
    );
  return [
    ...gates.failingBefore.map(
      ({ name, command }) => `The ${name} gate fails on ${base} too, so it holds nothing back: ${command}`,
    ),
    ...landed.failingBefore.map(
      (run) => `AC${run.ac} of ${run.id} fails on ${base} too, so it holds nothing back: ${run.command}`,
    ),
  ];
}
