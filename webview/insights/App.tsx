import type { ToInsights } from '../../src/extension/insights/protocol';
import type { Chart, Share } from '../../src/features/insights/charts';
import { Icon } from '../ui/Icon';
import './App.css';

/** Decoration only: its figure stands beside it. */
const Bar = ({ share }: { share: number }) => (
  <div className="track" aria-hidden>
    {share > 0 && <div className="fill" style={{ width: `${share * 100}%` }} />}
  </div>
);

const ShareTile = ({ title, share, figure, detail, caution }: Share) => (
  <section aria-label={title}>
    <h2>{title}</h2>
    <p className="figure">{figure}</p>
    <Bar share={share ?? 0} />
    <p>{detail}</p>
    {caution && (
      <p className="muted">
        <Icon name="info" /> {caution}
      </p>
    )}
  </section>
);

/** A table, so that a screen reader gets what the eye does. */
function BarChart({ title, note, bars }: Chart) {
  const longest = Math.max(...bars.map(({ amount }) => amount));
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <p className="muted">{note}</p>
      {bars.length > 0 && (
        <table>
          <tbody>
            {bars.map(({ label, amount, figure }) => (
              <tr key={label}>
                <th scope="row" dir="auto">
                  {label}
                </th>
                <td className="bar">
                  <Bar share={amount / longest} />
                </td>
                <td>{figure}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

export const App = ({ shown }: { shown?: ToInsights }) => (
  <main className="insights" aria-busy={!shown} tabIndex={0}>
    <h1>Insights{shown && <span className="muted"> {shown.project}</span>}</h1>
    {!shown && <p role="status">Reading tickets…</p>}
    <div className="shares">
      {shown?.shares.map((share) => (
        <ShareTile key={share.title} {...share} />
      ))}
    </div>
    <div className="charts">
      {shown?.charts.map((chart) => (
        <BarChart key={chart.title} {...chart} />
      ))}
    </div>
  </main>
);
