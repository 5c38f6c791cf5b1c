import { Option } from '@commander-js/extra-typings';
import { openSides, reviewByHand, type HandReview } from '../../app/review-by-hand';
import { ALL_CODE } from '../../core/git/files/fingerprint';
import { assuranceOf } from '../../core/lifecycle/assurance';
import { hasMovedOn, hasUnseenCommits, movedOnNotice } from '../../core/lifecycle/withdraw';
import { changeSinceLastRound, submittedChange } from '../../core/reviews/change';
import { doubtsOf, holdingDoubts, QUESTIONS } from '../../core/reviews/doubts';
import { blockersOfLastRound } from '../../core/reviews/rework';
import { proofOf } from '../../core/verify/criteria-proof';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { outcomeOf } from '../../features/board/ticket-view';
import { SIDE_NAMES, type Side } from '../../ledger/model/vocabulary';
import { Ledger } from '../../ledger/reader/ledger';
import { openTicket } from '../../ledger/tickets/catalog';
import { Ticket, type TicketFile } from '../../ledger/tickets/ticket';
import { Git } from '../../system/git';
import { PROJECT_DIR_OPTION, textOf, TICKET, writableLedgerIn, type CommandSpec } from '../support/command';
import { moveJson } from '../support/move-report';
import { note, print, report, warn, warnOf } from '../support/output';
import { askLine, isInteractive } from '../support/prompt';

const AS: Record<'quality' | 'correctness' | 'both', Side[]> = {
  quality: ['cc'],
  correctness: ['cx'],
  both: ['cc', 'cx'],
};

/** What a reviewer reads: the files, their patch if it is asked for, the proof and the doubts. */
async function dossierOf(
  ledger: Ledger,
  ticket: Ticket,
  { whole, withPatch }: { whole?: boolean; withPatch: boolean },
) {
  const change = await submittedChange(ledger, ticket);
  const since = whole ? undefined : await changeSinceLastRound(ledger, ticket, change);
  const { range, files } = since ?? change;
  const pathspecs = since ? files.map(({ path }) => `:(literal)${path}`) : ALL_CODE;
  const patch =
    withPatch && range
      ? await new Git(ledger.workdir).run(
          'diff',
          '--no-ext-diff',
          '--no-color',
          range.base,
          range.commit,
          '--',
          ...pathspecs,
        )
      : '';
  const [proof, doubts] = [proofOf(ledger, ticket), doubtsOf(ledger, ticket)];
  const lines = [
    `${ticket.id} ${ticket.title}`,
    ...blockersOfLastRound(ledger, ticket).map(({ title }) => `  The last review asked for: ${title}`),
    '',
    since ? 'Changed since the last review (--whole shows all of the change)' : 'Changed',
    ...files.map(({ status, path }) => `  ${status.padEnd(8)} ${path}`),
    ...[change.caveat, patch].flatMap((text) => (text ? ['', text] : [])),
    '',
    'Criteria',
    ...proof.flatMap((each) => [
      `  ${each.number}. ${each.label}`,
      `     ${[outcomeOf(each), ...each.commands].join(' · ')}`,
    ]),
    ...(doubts.length > 0 ? ['', 'Doubts'] : []),
    ...doubts.map(
      (doubt) => `  ${describeDoubt(doubt)} ${doubt.accepted ? 'This was accepted.' : QUESTIONS[doubt.code]}`,
    ),
    '',
  ];
  return { lines, data: { files, since_last_review: since !== undefined, doubts } };
}

async function askForVerdict(sides: Side[]): Promise<Pick<HandReview, 'verdict' | 'reason'> | undefined> {
  const names = sides.map((side) => SIDE_NAMES[side]).join(' and ');
  const answer = (
    await askLine(`Your review of its ${names}: a approves, r requests changes, Enter decides later: `)
  ).trim();
  if (/^a(pprove)?$/i.test(answer)) return { verdict: 'approved' };
  const reason = /^r(eject)?$/i.test(answer) && (await askLine('What has to change? ')).trim();
  return reason ? { verdict: 'rejected', reason } : undefined;
}

function whatNext(ledger: Ledger, { name }: TicketFile): string {
  const ticket = openTicket(ledger, name);
  const { id, state, branch } = ticket;
  if (state === 'in-review')
    return `${id} now waits for its ${openSides(ledger, ticket)
      .map((side) => SIDE_NAMES[side])
      .join(' and ')} review.`;
  if (state === 'rejected') return `Changes to ${id} are requested. "ct2 start ${id}" goes on with it.`;
  if (state !== 'done') return `That was the last review that ${id} may have. "ct2 resume ${id}" gives it another.`;
  const codes = holdingDoubts(ledger, ticket).map(({ code }) => code);
  const accept =
    codes.length > 0 ? ` If its changed tests are right, "ct2 accept ${id} ${codes.join(' ')}" says so.` : '';
  return `${id} is done, and ${assuranceOf(ledger, ticket).level}.${accept}${branch ? ` "ct2 land ${id}" merges it.` : ''}`;
}

export const review: CommandSpec = {
  summary: "Read a ticket's change, proof and doubts, and approve it or request changes",
  examples: [
    'ct2 review 014',
    'ct2 review 014 --as both --approve',
    'ct2 review 014 --reject --reason "The retry never ends."',
  ],
  exits: { unproven: 3 },
  define: (command) =>
    command
      .argument(...TICKET)
      .addOption(
        new Option('--as <review>', 'which review you give; by default, all that are missing').choices([
          'quality',
          'correctness',
          'both',
        ] as const),
      )
      .addOption(new Option('--approve', 'approve it').conflicts('reject'))
      .option('--reject', 'request changes, which sends it back at once')
      .option('--reason <text>', 'what you checked, or what has to change')
      .addOption(new Option('--reason-file <file>', 'the same, from a file').conflicts('reason'))
      .option('--whole', 'in a later review, show all of the change')
      .option('--no-publish', 'leave the pull request alone, whatever the configuration says')
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) => {
        const ledger = writableLedgerIn(options.projectDir);
        const ticket = openTicket(ledger, query, ['in-review']);
        const sides = options.as ? AS[options.as] : openSides(ledger, ticket);
        const verdict = options.approve ? 'approved' : options.reject && 'rejected';
        const { lines, data } = await dossierOf(ledger, ticket, {
          whole: options.whole,
          withPatch: !verdict && !options.json,
        });
        if (!options.json) print(lines.join('\n'));
        // A verdict on a branch that has moved on is answered below.
        if ((await hasUnseenCommits(ledger, ticket)) && !(verdict && (await hasMovedOn(ledger, ticket))))
          warn(`${movedOnNotice(ticket.id)} "ct2 submit ${ticket.id}" submits it again.`);

        const reason = textOf(ledger, options.reason, options.reasonFile);
        const given = verdict
          ? ({ verdict, reason } as const)
          : isInteractive(options)
            ? await askForVerdict(sides)
            : undefined;
        if (!given)
          return report(
            options,
            { ...moveJson(ticket), ...data },
            'No verdict was given. Add --approve, or --reject with a --reason.',
          );
        const {
          ticket: moved,
          problems,
          notes,
          warnings,
        } = await reviewByHand(ledger, ticket, { ...given, sides, publish: options.publish });
        warnOf(ledger.project, problems);
        notes.forEach(note);
        warnings.forEach(warn);
        report(options, { ...moveJson(moved, problems), ...data }, whatNext(ledger, moved));
      }),
};
