/** The read-only parts of a sealed ticket, below its criteria. */

import type { ReviewView } from '../../../src/features/board/ticket-view';
import { capitalize, type LensStatus, SIDE_NAMES } from '../../../src/ledger/model/vocabulary';
import { Icon, type Tone } from '../../ui/Icon';
import { send, usePanel } from '../store/store';

const MOST_FILES = 200;
const MOST_EVENTS = 200;
const WHEN = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });

export function Description() {
  const { requirements, constraints, context, files, dependsOn } = usePanel(({ shown }) => shown!.view.form);
  const isUnstarted = usePanel(({ shown }) => shown!.view.card.state === 'backlog');
  const lists = {
    Requirements: requirements,
    Constraints: constraints,
    Context: [context],
    Files: files,
    'Waits for': dependsOn,
  };
  return (
    <details open={isUnstarted}>
      <summary>Requirements, constraints and context</summary>
      <dl>
        {Object.entries(lists).map(
          ([name, items]) =>
            items.length > 0 && (
              <div key={name}>
                <dt>{name}</dt>
                {items.map((item, at) => (
                  <dd key={at} className="prose" dir="auto">
                    {item}
                  </dd>
                ))}
              </div>
            ),
        )}
      </dl>
    </details>
  );
}

export function Changes() {
  const changes = usePanel((state) => state.changes);
  const pullRequest = usePanel(({ shown }) => shown!.view.pullRequest);
  if (!changes) return null;
  const { files, added, removed } = changes;
  return (
    <section data-changes>
      <div className="heading">
        <h2>Changes</h2>
        <span className="note">
          {files.length === 0
            ? 'None yet'
            : `${files.length} ${files.length === 1 ? 'file' : 'files'}, +${added} −${removed}`}
        </span>
        {files.length > 0 && (
          <button className="link" onClick={() => send({ kind: 'diff' })}>
            Open Diff
          </button>
        )}
        {pullRequest && (
          <button className="link" onClick={() => send({ kind: 'offer', offer: 'pull-request' })}>
            Pull Request #{pullRequest}
          </button>
        )}
      </div>
      <ul>
        {files.slice(0, MOST_FILES).map(({ path, status }) => (
          <li key={path}>
            <button
              className="item file"
              title={`Show what changed in ${path}`}
              onClick={() => send({ kind: 'diff', path })}
            >
              <Icon name={`diff-${status === 'deleted' ? 'removed' : status}`} />
              <span className="truncate">{path}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Doubts() {
  const doubts = usePanel(({ shown }) => shown!.view.doubts);
  if (doubts.length === 0) return null;
  return (
    <section>
      <div className="heading">
        <h2>Doubts</h2>
        {doubts.some(({ isAcceptable, accepted }) => isAcceptable && !accepted) && (
          <button className="link" onClick={() => send({ kind: 'offer', offer: 'doubts' })}>
            Look and Accept
          </button>
        )}
      </div>
      <ul>
        {doubts.map(({ label, message, files, accepted }) => (
          <li key={label} className="item">
            <Icon name={accepted ? 'check' : 'question'} tone={accepted ? undefined : 'warning'} />
            <div>
              <p>{accepted ? `${label}, accepted` : label}</p>
              <p className="note">{[message, files.join(', ')].join(' ')}</p>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

const VERDICTS: Record<LensStatus, { name: string; tone?: Tone; words: string }> = {
  approved: { name: 'pass', tone: 'good', words: 'approved' },
  rejected: { name: 'request-changes', tone: 'error', words: 'changes requested' },
  pending: { name: 'circle-large', words: 'not in yet' },
  invalid: { name: 'warning', tone: 'warning', words: 'cannot be read' },
  hidden: { name: 'eye-closed', words: 'in, and hidden until the other is' },
};

function Review({ review: { side, status, author, summary, findings } }: { review: ReviewView }) {
  const { words, ...look } = VERDICTS[status];
  return (
    <li className="item">
      <Icon {...look} />
      <div>
        <p>
          {capitalize(SIDE_NAMES[side])}: {words} {author && <span className="muted">by {author}</span>}
        </p>
        {summary && <p className="note prose">{summary}</p>}
        {findings.map(({ severity, title, detail, file, line }, at) => (
          <div key={at} className="finding">
            <p>
              <strong>{severity === 'BLOCKING' ? 'To fix' : 'Advice'}:</strong> {title}{' '}
              {file && <span className="muted">{line ? `${file}:${line}` : file}</span>}
            </p>
            <p className="note prose">{detail}</p>
          </div>
        ))}
      </div>
    </li>
  );
}

export function Reviews() {
  const reviews = usePanel(({ shown }) => shown!.view.reviews);
  if (reviews.length === 0) return null;
  return (
    <section>
      <div className="heading">
        <h2>Reviews</h2>
      </div>
      <ul>
        {reviews.map((review) => (
          <Review key={review.side} review={review} />
        ))}
      </ul>
    </section>
  );
}

export function History() {
  const history = usePanel(({ shown }) => shown!.view.history);
  return (
    <details>
      <summary>History</summary>
      <ul className="history">
        {history
          .slice(-MOST_EVENTS)
          .reverse()
          .map(({ timestamp, text, detail }, at) => (
            <li key={at} title={detail}>
              <span className="muted">{Date.parse(timestamp) ? WHEN.format(Date.parse(timestamp)) : ''}</span> {text}
            </li>
          ))}
      </ul>
    </details>
  );
}
