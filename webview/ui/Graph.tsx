import './Graph.css';
import { type Dependant, type GraphNode, layOut } from './graph-layout';

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [176, 28, 40, 12];
const MOST_CHARACTERS = 24;

const cornerOf = ({ column, row }: GraphNode) => ({ x: 1 + column * (WIDTH + GAP_X), y: 1 + row * (HEIGHT + GAP_Y) });

function arrow(from: GraphNode, to: GraphNode): string {
  const [start, end] = [cornerOf(from), cornerOf(to)];
  const [x1, y1, x2, y2] = [start.x + WIDTH, start.y + HEIGHT / 2, end.x - 1, end.y + HEIGHT / 2];
  // An arrow that skips a column dips, so as not to hide behind the boxes between.
  const dip = to.column - from.column > 1 ? HEIGHT : 0;
  return `M${x1} ${y1} C${x1 + GAP_X / 2} ${y1 + dip} ${x2 - GAP_X / 2} ${y2 + dip} ${x2} ${y2} m-5 -4 l5 4 l-5 4`;
}

export function Graph({ tickets }: { tickets: Dependant[] }) {
  const nodes = layOut(tickets);
  if (nodes.length < 2) return null;
  const edges = nodes.flatMap((to) =>
    to.dependsOn.map((key) => [nodes.find((node) => node.key === key)!, to] as const),
  );
  const [right, bottom] = (['x', 'y'] as const).map((axis) =>
    Math.max(...nodes.map((node) => cornerOf(node)[axis])),
  ) as [number, number];
  const words =
    edges.map(([from, to]) => `${to.label} waits for ${from.label}`).join('. ') || 'No ticket waits for another';
  return (
    <div className="graph">
      <svg role="img" aria-label={words} width={right + WIDTH + 1} height={bottom + HEIGHT + GAP_Y}>
        {edges.map(([from, to], index) => (
          <path key={index} d={arrow(from, to)} />
        ))}
        {nodes.map((node) => {
          const { x, y } = cornerOf(node);
          const characters = [...node.label];
          return (
            <g key={node.key} className={node.isExisting ? 'existing' : undefined}>
              <title>{node.label}</title>
              <rect x={x} y={y} width={WIDTH} height={HEIGHT} rx={4} />
              <text x={x + 8} y={y + 18}>
                {characters.length > MOST_CHARACTERS
                  ? `${characters.slice(0, MOST_CHARACTERS - 1).join('')}…`
                  : node.label}
              </text>
            </g>
          );
        })}
      </svg>
    </div>
  );
}
