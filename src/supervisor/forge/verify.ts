import type { Ledger } from '../../ledger/ledger';
import { baseName } from '../../ledger/paths';
import { recordEvidence } from '../../ledger/records/evidence';
import { rawText } from '../../ledger/text/body';
import { openTicket } from '../../ledger/tickets/catalog';
import type { Ticket } from '../../ledger/tickets/ticket';
import { projectCommands } from '../../workflow/authoring/bind';
import { openRepository } from '../../workflow/proof/fingerprint';
import { runChecks, runCommand, sealedBindings } from '../../workflow/proof/run-checks';
import { passedCriteria, setTicks } from '../../workflow/proof/tick';
import { describeOutcome } from '../../workflow/proof/wording';
import { FORGE_NOTES } from '../../workflow/tickets/notes';
import { touchedBy } from '../../workflow/tickets/touched-files';
import { lookAtCode } from '../code-watch';
import { endOf } from '../prompt';
import type { Shift } from '../shift';

export const testCommandOf = ({ session, post }: Shift): string | undefined =>
  post.agent.settings.test_command ??
  projectCommands(session.ledger).find(({ command }) => /\b(py)?test( \S+)?$/.test(command))?.command;

/** A ticket with no bindings has at least the project's own tests on record. */
async function runTests(shift: Shift, ticket: Ticket, workdir: string): Promise<string[]> {
  const { ledger, progress } = shift.session;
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

function unexplained(ledger: Ledger, { name, touchedFiles }: Ticket, changed: string[]): string[] {
  const notes = rawText(openTicket(ledger, name).body.section(FORGE_NOTES));
  const isTouched = touchedBy(touchedFiles);
  const strays = changed.filter((file) => !isTouched(file) && !notes.includes(baseName(file)));
  return strays.length > 0
    ? [
        `These files are outside touched-files: ${strays.join(', ')}. Undo that, or name each in "notes" with the reason.`,
      ]
    : [];
}

/** Sets every tick from evidence, or for an unbound criterion from `met`, and returns what is still wrong. */
export async function verifyWork(
  shift: Shift,
  ticket: Ticket,
  work: { workdir: string; start: string; met: number[] },
): Promise<string[]> {
  const { ledger, progress } = shift.session;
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
    ...unexplained(ledger, ticket, (await lookAtCode(ledger, work.workdir, work.start)).changed),
  ];
}
