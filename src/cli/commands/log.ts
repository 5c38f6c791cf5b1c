import { setTimeout as sleep } from 'node:timers/promises';
import { assertRole } from '../../core/tickets/roles';
import { describeEvent } from '../../features/activity/wording';
import { isLive, listActivities, transcriptsOf } from '../../ledger/records/activity';
import { EventFollower } from '../../ledger/records/agent-events';
import { Catalog } from '../../ledger/tickets/catalog';
import { type CommandSpec, ledgerIn, PROJECT_DIR_OPTION, TICKET } from '../support/command';
import { print, report, write } from '../support/output';
import { cancellation } from '../support/progress';

const POLL_MS = 150;
const OUTPUT_LINES = 12;
const JSON_STARTS = /^(```\w*\s*)?\{\s*("|$)/;
const JSON_GOES_ON = /^(\s|\}|```$)/;

type Logged = ReturnType<EventFollower['read']>[number];

function linesOf(event: Logged): string[] {
  const lines = describeEvent(event).split('\n');
  if (event.type === 'step') return [`${new Date(event.time).toLocaleTimeString('en-GB')} ${lines[0]}`];
  if (event.type !== 'output') return lines.map((line) => `  ${line}`);
  const more = lines.length > OUTPUT_LINES ? [`… and ${lines.length - OUTPUT_LINES} more lines`] : [];
  return [...lines.slice(0, OUTPUT_LINES), ...more].map((line) => `    ${line}`);
}

/** Leaves out the JSON of an answer, since the next event says it plainly. Only that event shows that it was one. */
function answersOnce(): (events: Logged[], isLast: boolean) => Logged[] {
  const steps = new Map<string, { held: Logged[]; ranTool?: boolean }>();
  const sift = (event: Logged): Logged[] => {
    const { held = [], ranTool = false } = steps.get(event.file) ?? {};
    // What a tool has printed is no answer, though it may be JSON.
    const said = event.type === 'text' || (event.type === 'output' && !ranTool) ? event.text : '';
    if (held.length > 0 && JSON_GOES_ON.test(said)) {
      held.push(event);
      return [];
    }
    const starts = JSON_STARTS.test(said);
    steps.set(event.file, { held: starts ? [event] : [], ranTool: ranTool || event.type === 'tool' });
    return [...(event.type === 'answer' ? [] : held), ...(starts ? [] : [event])];
  };
  return (events, isLast) => [
    ...events.flatMap(sift),
    ...(isLast ? [...steps.values()].flatMap(({ held }) => held) : []),
  ];
}

export const log: CommandSpec = {
  summary: 'Show what the agents did on a ticket, or watch them as they work',
  examples: ['ct2 log 014 --follow'],
  define: (command) =>
    command
      .argument(...TICKET)
      .option('-f, --follow', 'go on until the ticket is done, or you press Ctrl+C; with --json, one event to a line')
      .option(...PROJECT_DIR_OPTION)
      .action(async (query, options) => {
        assertRole(['helm', 'helm-auto-cx', 'forge'], "read the agents' log, which holds both reviews");
        const ledger = ledgerIn(options.projectDir);
        const { id } = new Catalog(ledger).find(query);
        const follower = new EventFollower(ledger, id);
        const toPrint = answersOnce();
        if (!options.follow) {
          const [events, transcripts] = [follower.read(), transcriptsOf(ledger, id)];
          const otherwise =
            transcripts.length > 0
              ? ['Its steps have only transcripts:', ...transcripts]
              : `No agent has worked on ${id} yet.`;
          return report(
            options,
            { ticket: id, events, transcripts },
            events.length > 0 ? toPrint(events, true).flatMap(linesOf) : otherwise,
          );
        }

        const signal = cancellation();
        for (let [isOver, step] = [false, '']; !isOver;) {
          const isOpen = new Catalog(ledger).withId(id).some(({ state }) => state !== 'done');
          isOver = signal.aborted || (!isOpen && !listActivities(ledger, id).some(isLive));
          for (const event of options.json ? follower.read() : toPrint(follower.read(), isOver)) {
            if (options.json) write(`${JSON.stringify(event)}\n`);
            // The two reviews run at once, so a line says when the speaker changes.
            else
              print(
                [
                  ...(event.file === step || event.type === 'step'
                    ? []
                    : [`(${event.file.replace(/^.*?Z-\d+-|\.jsonl$/g, '')})`]),
                  ...linesOf(event),
                ].join('\n'),
              );
            step = event.file;
          }
          if (!isOver) await sleep(POLL_MS);
        }
      }),
};
