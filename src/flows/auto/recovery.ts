/** What follows a packet's failure. The same failure is never met a third time with the same move. */
import * as z from 'zod/mini';
import brief from '../../../spec/steps/diagnose.md';
import { workdirOf } from '../../core/git/files/workdir';
import { blocksOn, dismiss } from '../../core/tickets/blocked-messages';
import { sendMessage } from '../../core/tickets/inbox';
import { asProse } from '../../ledger/text/body';
import { sha256 } from '../../ledger/text/stamps';
import type { Ticket } from '../../ledger/tickets/ticket';
import { fingerprintCode } from '../../runtime/code-watch';
import type { Halt } from '../../runtime/halt';
import { prompt, quoted, ticketText } from '../../runtime/prompt';
import { Git } from '../../system/git';
import { oneLine } from '../../system/terminal-text';
import { privateCommit } from '../../system/trees';
import { writeDrafts } from '../plan/proposals';
import type { SupervisedRun } from '../supervisor/run';
import type { LogRow } from '../supervisor/tables';

const MOST_ATTEMPTS = 4;
const Diagnosis = z.object({ cause: z.string(), approach: z.string() });

/** The same for two failures that differ only in times, counts, hashes and temporary paths. */
export const signatureOf = (failure: string): string =>
  sha256(
    failure
      .replace(/\S*(ct2-\w+-|\.ct2\/)\S*/g, '')
      .replace(/\b[0-9a-f]{7,}\b|(?<!AC)\d+(\.\d+)?( ?m?s\b)?/g, '')
      .replace(/\s+/g, ' '),
  ).slice(0, 8);

async function diagnose(run: SupervisedRun, ticket: Ticket, key: string, failure: string): Promise<void> {
  const { ledger } = run;
  const { fingerprint } = await fingerprintCode(ledger, workdirOf(ledger, ticket));
  const commit = await privateCommit(new Git(ledger.project), fingerprint, [], 'The work so far');
  const question = {
    name: 'diagnose',
    prompt: prompt(brief, quoted('The ticket', ticketText(ticket)), quoted('The failure', failure)),
    answer: Diagnosis,
  };
  const { cause, approach } = await run.ask(`diagnose:${key}`, question, { commit });
  const body = asProse(`Do not repeat what you have tried. The likely cause: ${cause}\n\nTry this: ${approach}`);
  sendMessage(ledger, {
    from: 'ct2-helm',
    to: 'ct2-forge',
    type: 'clarification',
    ticket: ticket.name,
    subject: 'The same failure, twice',
    body,
  });
}

/** A draft for a person: a run does not rewrite its own workflow. */
async function draftRepair({ ledger, log }: SupervisedRun, signature: string, failure: string): Promise<string> {
  const proposal = {
    key: `repair-${signature}`,
    title: `fix: Keep this from recurring: ${oneLine(failure).slice(0, 100).trim()}`,
    requirements: ['Mend the instruction, setting or script that lets this fault recur.'],
    constraints: ['Change the smallest thing that owns the fault.'],
    context: `The run ${log.id} met this fault twice, and it lies in how the work is done rather than in the work: ${oneLine(failure).slice(0, 600)}`,
    touched_files: ['AGENTS.md'],
    criteria: [{ text: 'A ticket goes through forge and both lenses without this fault.' }],
  };
  return (await writeDrafts(ledger, log.id, [proposal])).get(proposal.key)!.id;
}

/** Leaves the packet ready for another attempt, held by a decision, or blocked. */
export async function recoverPacket(
  run: SupervisedRun,
  packet: LogRow<'packet'>,
  ticket: Ticket,
  halt: Halt,
): Promise<void> {
  const { log, ledger } = run;
  const release = () => Promise.all(blocksOn(ledger, ticket.id).map(({ name }) => dismiss(ledger, name)));
  const earlier = log
    .all('attempt')
    .filter((each) => each.packet === packet.key)
    .slice(packet.forgiven ?? 0);
  const key = `${packet.key}#${(packet.forgiven ?? 0) + earlier.length + 1}`;
  const [failure, signature] = [halt.message, signatureOf(halt.message)];
  const note = (move: string) => log.set('attempt', key, { packet: packet.key, signature, failure, move });
  const repeats = earlier.filter((each) => each.signature === signature).length + 1;

  if (repeats > 2 || earlier.length + 1 >= MOST_ATTEMPTS) {
    note('stop');
    const rule = halt.state === 'user_input_pending' ? 'authority' : 'environment';
    return log.set('packet', packet.key, { state: 'blocked', note: failure, rule });
  }
  if (halt.state === 'user_input_pending') {
    log.set('decision', `asked:${key}`, {
      question: `${ticket.id} ${ticket.title}: ${failure}`,
      options: [],
      packets: [packet.key],
    });
    note('ask the user');
  } else if (repeats === 1) note('try again');
  else {
    const repair =
      halt.state === 'blocked_by_policy'
        ? `, and draft the repair ticket ${await draftRepair(run, signature, failure)}`
        : '';
    await diagnose(run, ticket, key, failure);
    note(`diagnose with a fresh agent${repair}`);
  }
  await release();
  log.set('packet', packet.key, { state: 'waiting' });
}
