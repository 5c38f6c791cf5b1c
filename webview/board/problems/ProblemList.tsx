import { inPlainWords } from '../../../src/ledger/model/plain-words';
import type { Problem } from '../../../src/ledger/model/problem';
import { formatCount } from '../model/wording';
import { openFile } from '../store/actions';
import './ProblemList.css';

/** A file can be wrong on every line. The Problems view has room for the rest. */
const MOST_LISTED = 50;

interface Props {
  problems: readonly Problem[];
  /** The file of any problem that names none. */
  ticketPath: string | undefined;
}

export function ProblemList({ problems, ticketPath }: Props) {
  return (
    <ul className="problems">
      {problems.slice(0, MOST_LISTED).map((problem, index) => {
        const path = problem.path ?? ticketPath;
        const place = path === ticketPath ? `line ${problem.line}` : `${path?.split('/').at(-1)}:${problem.line}`;
        return (
          <li key={index}>
            <button
              className="problem"
              title={`${problem.message}\nOpen ${place}`}

              disabled={path === undefined}
              onClick={() => path !== undefined && openFile(path, problem.line)}
            >
              <span>{problem.warning ? `Warning: ${problem.message}` : inPlainWords(problem.message)}</span>{' '}
              <span className="problem-place">{place}</span>
            </button>
          </li>
        );
      })}
      {problems.length > MOST_LISTED && <li>and {formatCount(problems.length - MOST_LISTED)} more</li>}
    </ul>
  );
}
