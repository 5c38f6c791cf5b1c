import type { Ledger } from '../../ledger/ledger';
import { recordEvidence } from '../../ledger/records/evidence';
import type { Ticket } from '../../ledger/tickets/ticket';
import { projectCommands } from '../../workflow/authoring/bind';
import { openRepository } from '../../workflow/proof/fingerprint';
import { runChecks, runCommand, sealedBindings } from '../../workflow/proof/run-checks';
import { passedCriteria, setTicks } from '../../workflow/proof/tick';
import { describeOutcome } from '../../workflow/proof/wording';
import { lookAtCode } from '../code-watch';
import { endOf } from '../prompt';
import type { Shift } from '../shift';
import { editsOf } from './edits';

export const testCommandOf = ({ session, post }: Shift): string | undefined =>
  post.agent.settings.test_command ??
  projectCommands(session.ledger).find(({ command }) => /\b(py)?test( \S+)?$/.test(command))?.command;

/** A ticket with no bindings has at least the project's own tests on record. */
async function runTests(shift: Shift, ticket: Ticket, workdir: string): Promise<string[]> {
  const {
    session: { ledger },
    progress,
  } = shift;
  const command = testCommandOf(shift);
  if (!command) {
    shift.session.warn(
      `${ticket.id} has no bound check, and no test command was found. Set agents.forge.test_command.`,
    );
    return [];
  }
  const before = await lookAtCode(ledger, workdir);
  const result = await runCommand(ledger, command, { ...progress, workdir });
  const isSteady = (await lookAtCode(ledger, workdir)).fingerprint === before.fingerprint;
  const { exitCode, output, durationMs } = result;
  // Outside git, a ticket's own fingerprint covers fewer files than this one.
  const inGit = (await openRepository({ workdir })) !== undefined;
  const facts = { command, duration_ms: durationMs, fingerprint: isSteady && inGit ? before.fingerprint : undefined };
  recordEvidence(ledger, {
    kind: 'command',
    ticket: ticket.id,
    ok: exitCode === 0,
    summary: `The project's tests, round ${ticket.round}`,
    record: { ...facts, exit_code: exitCode, output },
    claim: { ...facts, round: String(ticket.round) },
  });
  shift.session.say(`Tests ${describeOutcome(result)}: ${command}`);
  return exitCode === 0 ? [] : [`The project's tests ${describeOutcome(result)}: ${command}\n${endOf(output)}`];
}

async function unexplained(ledger: Ledger, ticket: Ticket, workdir: string): Promise<string[]> {
  const { strays } = await editsOf(ledger, ticket, workdir);
  if (strays.length === 0) return [];
  const shared = ' The user works here too: leave any that you did not change as it is, and list it in "not_mine".';
  const ways = `Undo your own change to each, or give its path in "notes" with the reason.${workdir === ledger.workdir ? shared : ''}`;
  return [`These files are outside touched-files: ${strays.join(', ')}. ${ways}`];
}

/** Sets every tick from evidence, or for an unbound criterion from `met`, and returns what is still wrong. */
export async function verifyWork(
  shift: Shift,
  ticket: Ticket,
  work: { workdir: string; met: number[] },
): Promise<string[]> {
  const {
    session: { ledger },
    progress,
  } = shift;
  shift.doing('checks');
  const bound = sealedBindings(ledger, ticket).map(({ ac }) => ac);
  const results = await runChecks(ledger, ticket, progress);
  const failures = results.flatMap((result) => {
    const { ac, command, ok, output, changedFiles } = result;
    if (!ok) return `The check of AC${ac} ${describeOutcome(result)}: ${command}\n${endOf(output)}`;
    return result.fingerprint
      ? []
      : `The check of AC${ac} proves nothing, since it changes ${changedFiles?.join(', ') ?? 'files'}. Have git ignore them.`;
  });
  if (bound.length === 0) failures.push(...(await runTests(shift, ticket, work.workdir)));

  const passed = passedCriteria(results);
  const numbers = ticket.criteria.map(({ number }) => number);
  const isMet = (ac: number) =>
    bound.includes(ac) ? passed.includes(ac) : work.met.includes(ac) && (bound.length > 0 || failures.length === 0);
  await setTicks(ledger, ticket.name, numbers.filter(isMet), true);
  await setTicks(
    ledger,
    ticket.name,
    numbers.filter((ac) => !isMet(ac)),
    false,
  );
  const unmet = numbers.filter((ac) => !bound.includes(ac) && !work.met.includes(ac));
  return [
    ...failures,
    ...unmet.map((ac) => `AC${ac} is not met yet. Meet it and list it in "met", or say that you are blocked.`),
    ...(await unexplained(ledger, ticket, work.workdir)),
  ];
}
