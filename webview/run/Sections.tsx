import type { ReactNode } from 'react';
import type { ShownRun } from '../../src/extension/run-panel/protocol';
import { Graph } from '../ui/Graph';
import { Icon, type Tone } from '../ui/Icon';
import { send } from './store';

/** By the first word of a state or a result. */
const LOOKS: Record<string, [icon: string, tone?: Tone]> = {
  done: ['pass', 'good'],
  pass: ['pass', 'good'],
  building: ['loading'],
  unfinished: ['debug-pause'],
  blocked: ['error', 'error'],
  left: ['circle-slash', 'warning'],
  N: ['dash'],
};

function State({ children: text }: { children: string }) {
  const [icon, tone] = LOOKS[/^\w*/.exec(text)![0]] ?? ['circle-large'];
  return (
    <span className="state">
      <Icon name={icon} tone={tone} />
      {text}
    </span>
  );
}

function Table({
  title,
  heads,
  rows,
  children,
}: {
  title: string;
  heads: string[];
  rows: ReactNode[][];
  children?: ReactNode;
}) {
  if (rows.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
      <table>
        <thead>
          <tr>
            {heads.map((head) => (
              <th key={head} scope="col">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Packets({ packets }: Pick<ShownRun, 'packets'>) {
  const rows = packets.map(({ ticket, title, kind, mode, state, note }) => [
    ticket ? (
      <button className="link" onClick={() => send({ kind: 'ticket', id: ticket })}>
        {ticket} {title}
      </button>
    ) : (
      title
    ),
    kind,
    mode,
    <State>{[state, note?.slice(0, 300)].filter(Boolean).join(': ')}</State>,
  ]);
  return (
    <Table title="Tickets" heads={['Ticket', 'Kind', 'Mode', 'State']} rows={rows}>
      <Graph tickets={packets} />
    </Table>
  );
}

export function Matrix({ matrix }: Pick<ShownRun, 'matrix'>) {
  const rows = matrix.map(({ text, harness, command, result }) => [
    text,
    command ? <code title={harness}>{command}</code> : harness,
    <State>{result.slice(0, 300)}</State>,
  ]);
  return <Table title="What has to be shown" heads={['Scenario', 'Check', 'Result']} rows={rows} />;
}

export function Lanes({ lanes }: Pick<ShownRun, 'lanes'>) {
  const rows = lanes.map(({ name, owner, score, waiver, isComplete }) => [
    name,
    owner,
    <State>
      {score === undefined
        ? waiver
          ? `N/A: ${waiver}`
          : 'no evidence yet'
        : `${isComplete ? 'done' : 'short'}, ${score}`}
    </State>,
  ]);
  return <Table title="Areas" heads={['Area', 'Owner', 'Score']} rows={rows} />;
}
