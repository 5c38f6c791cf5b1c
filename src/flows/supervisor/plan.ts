/** The goal plan. It is rendered from the log and never read back, so what is unfinished shows as a placeholder. */
import { Body, meaningfulText } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';
import { oneLine } from '../../system/terminal-text';
import { formatDuration } from '../../system/time';
import { COMPLETE, confidenceOf } from './lanes';
import type { RunLog } from './log';
import { placeholdersIn } from './placeholders';
import { type RunView, runViewOf } from './view';

const PENDING = 'pending';
const MAX_CELL_LENGTH = 300;
const MOST_ROWS = 200;

type Cell = string | number | undefined | false;

/** A word that is quoted from a ticket or an output is no placeholder of the plan's. */
const cell = (value: Cell): string =>
  oneLine(String(value || value === 0 ? value : '-').slice(0, MAX_CELL_LENGTH))
    .replace(/\b(TODO|TBD)\b/g, (word) => word.toLowerCase())
    .replace(/[\\|<[]/g, '\\$&');

function table(heads: string[], rows: Cell[][], none = 'None.'): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const more = rows.length > MOST_ROWS ? [`\n${rows.length - MOST_ROWS} earlier rows are in events.jsonl.`] : [];
  return rows.length === 0
    ? none
    : [
        line(heads),
        line(heads.map(() => '---')),
        ...rows.slice(-MOST_ROWS).map((row) => line(row.map(cell))),
        ...more,
      ].join('\n');
}

function profileRows({ run: { profile } }: RunLog): Cell[][] {
  return Object.entries({
    source: profile.source ?? 'the request',
    mode: profile.mode,
    target: profile.target,
    boundary: profile.boundary.join(', ') || 'the whole project',
    strategy: profile.strategy,
    harness: profile.harness.map(({ name, command }) => `${name}: ${command}`).join('; ') || "the packets' checks",
    delivery: [profile.document, profile.delivery].filter(Boolean).join(', then '),
    parallelism: `one packet at a time${profile.explorers > 1 ? `, ${profile.explorers} explorers` : ''}`,
    'review threshold': `${profile.reviewUntil}, in ${profile.maxRounds} rounds at most`,
    timebox: profile.timeboxMs ? formatDuration(profile.timeboxMs) : 'none',
    'stop condition': profile.stopCondition,
  });
}

const SECTIONS: Record<string, (log: RunLog, view: RunView) => string> = {
  'Run profile': (log) => table(['Field', 'Value'], profileRows(log)),
  Sources: (log) =>
    table(
      ['Source', 'Use'],
      log.all('source').map(({ key, note }) => [key, note]),
    ),
  'State capsule': (_, { capsule }) => table(['Field', 'Value'], capsule),
  Packets: (log) =>
    table(
      ['Packet', 'Ticket', 'Kind', 'Depends on', 'Conflict group', 'Mode', 'State', 'Note'],
      log
        .all('packet')
        .map(({ key, proposal, ticket, kind, conflictGroup, mode, state, note, joined = [] }) => [
          `${key}: ${proposal.title}`,
          ticket,
          kind,
          proposal.depends_on?.join(', '),
          conflictGroup,
          mode,
          state === 'waiting' || state === 'building' ? PENDING : state,
          [note, ...joined.map((title) => `Joined by "${title}".`)].filter(Boolean).join(' '),
        ]),
    ),
  Selections: (log) =>
    table(
      ['Chosen', 'Why'],
      log.all('selection').map(({ chosen, reason }) => [chosen, reason]),
    ),
  Decisions: (log) =>
    table(
      ['Question', 'Holds up', 'Record', 'Answer'],
      log
        .all('decision')
        .map(({ question, packets, record, answer }) => [question, packets.join(', '), record, answer ?? PENDING]),
    ),
  Assumptions: (log) =>
    table(
      ['Assumption', 'Impact', 'Check', 'Result'],
      log
        .all('assumption')
        .map(({ text, impact, check, holds, isUnused }) => [
          text,
          impact,
          check,
          holds === undefined ? (isUnused ? 'not needed' : PENDING) : holds ? 'holds' : 'wrong',
        ]),
    ),
  'Error attempts': (log) =>
    table(
      ['Packet', 'Signature', 'Failure', 'Next move'],
      log.all('attempt').map(({ packet, signature, failure, move }) => [packet, signature, failure, move]),
    ),
  'Scenario and proof matrix': (_, { matrix }) =>
    table(
      ['Scenario', 'Packet', 'Harness', 'Command', 'Result', 'Evidence'],
      matrix.map(({ text, packet, harness, command, result, evidence }) => [
        text,
        packet,
        harness,
        command,
        result,
        evidence,
      ]),
    ),
  'Owners of generated files': (log) => table(['Files', 'Written by'], Object.entries(log.run.profile.generated)),
  'Evaluations of briefs and skills': (log) =>
    table(
      ['File', 'Scenario', 'Result', 'Evidence'],
      log
        .all('evaluation')
        .map(({ key, scenario, pass, evidence }) => [key, scenario, pass ? 'pass' : 'fail', evidence]),
    ),
  'Self-review': (log) =>
    table(
      ['Question', 'Answer'],
      log.all('answer').map(({ question, answer }) => [question, answer]),
    ),
  'Review findings': (log) =>
    table(
      ['Round', 'Priority', 'Finding', 'Settled as', 'Why'],
      log.all('finding').map(({ round, priority, title, status, reason }) => [round, priority, title, status, reason]),
    ),
  'Claim receipts': (log) =>
    table(
      ['Claim', 'Lane', 'Confidence', 'Evidence'],
      log.all('receipt').map((each) => [each.claim, each.lane, confidenceOf(log, each), each.evidence]),
    ),
  'Readiness and closeout lanes': (_, { lanes }) =>
    table(
      ['Lane', 'Owner', 'Score', 'State'],
      lanes.map(({ name, owner, score, waiver, isComplete }) => [
        name,
        owner,
        score,
        score === undefined && waiver ? `N/A: ${waiver}` : isComplete ? 'complete' : PENDING,
      ]),
    ),
  'Completion audit': (log, { lanes }) =>
    Object.entries({
      [`Every lane scores ${COMPLETE} or more, or does not apply.`]: lanes.every(({ isComplete }) => isComplete),
      'Every packet is done, but for detached ones.': log
        .all('packet')
        .every(({ state, mode }) => state === 'done' || mode === 'detached'),
      'Every decision is answered.': log.all('decision').every(({ answer }) => answer !== undefined),
    })
      .map(([claim, holds]) => `- [${holds ? 'x' : ' '}] ${claim}`)
      .join('\n'),
};

export function renderPlan(log: RunLog): string {
  const view = runViewOf(log);
  const sections = Object.entries(SECTIONS).map(([title, render]) => `## ${title}\n\n${render(log, view)}`);
  return `${[`# Goal plan: ${cell(view.title)}`, `Status: ${view.status}. This file is rendered from events.jsonl, so edits here are lost.`, ...sections].join('\n\n')}\n`;
}

/** Why a run with this plan cannot close. */
export function planFaults(text: string): string[] {
  const body = new Body(splitLines(text));
  return [
    ...Object.keys(SECTIONS).flatMap((title) =>
      meaningfulText(body.section(title)) === '' ? `"## ${title}" is missing or empty` : [],
    ),
    ...placeholdersIn(text).map(({ line, what }) => `line ${line} has ${what}`),
  ];
}
