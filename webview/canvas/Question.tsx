import type { QuestionView } from '../../src/extension/canvas/protocol';
import { Button } from '../ui/Button';
import { Cell, TextCell } from '../ui/Cell';
import { openFile, request, useCanvas, useTyped } from './store/store';

interface AskedProps {
  asked: QuestionView['questions'][number];
  choice: string;
  onChoose: (choice: string) => void;
}

function Asked({ asked: { id, question, options, secret, isOpen, isSettled }, choice, onChoose }: AskedProps) {
  return (
    <fieldset className="panel" aria-label={question} disabled={isSettled}>
      <p className="prose asked">{question}</p>
      {options.map((option) => (
        <label key={option} className="option">
          <input type="radio" name={id} checked={choice === option} onChange={() => onChoose(option)} />
          <span className="prose">{option}</span>
        </label>
      ))}
      {isOpen && options.length > 0 && (
        <TextCell
          label="Your own answer"
          placeholder="Or answer in your own words"
          value={options.includes(choice) ? '' : choice}
          onChange={onChoose}
        />
      )}
      {options.length === 0 && !secret && <TextCell label="Your answer" value={choice} onChange={onChoose} />}
      {options.length === 0 && secret && (
        <>
          <Cell label="Your answer" type="password" value={choice} onChange={onChoose} />
          <p className="hint">It is stored as plain text in the .ct2 folder.</p>
        </>
      )}
    </fieldset>
  );
}

function About({ ticket: { name, title, state, path, criteria } }: { ticket: NonNullable<QuestionView['ticket']> }) {
  return (
    <section className="panel" aria-label="Ticket">
      <h3>About</h3>
      <button className="link wraps" disabled={!path} onClick={() => path && openFile(path)}>
        {name} {title} <span className="hint">{state ?? 'is not on the board'}</span>
      </button>
      <ul className="notes">
        {criteria.map((label, index) => (
          <li key={index} className="prose">
            <span className="hint">{index + 1}.</span> {label}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** A plain question, with all its options and its ticket. */
export function Question({ view }: { view: QuestionView }) {
  const { status, role, questions, ticket } = view;
  const [typed, type] = useTyped();
  const locked = useCanvas(({ busy, readOnly }) => busy || readOnly !== undefined);
  const isPending = status === 'pending';
  const choices = questions.map(({ id, choice, isSettled }) => (isSettled ? choice : (typed[`answer ${id}`] ?? '')));
  return (
    <main className="question">
      <header>
        <h1>
          {role} has {questions.length > 1 ? `${questions.length} questions` : 'a question'}
        </h1>
        <p className="hint" data-stage={status}>
          {{ pending: 'It waits for your answer.', answered: 'Answered', expired: 'Discarded' }[status]}
        </p>
      </header>
      <fieldset disabled={!isPending}>
        {questions.map((asked, index) => (
          <Asked
            key={index}
            asked={asked}
            choice={choices[index] ?? ''}
            onChoose={(choice) => type(`answer ${asked.id}`, choice, asked.secret)}
          />
        ))}
      </fieldset>
      {isPending && (
        <div className="row">
          <Button
            disabled={locked || choices.some((choice, at) => choice.trim() === '' && !questions[at]!.isSettled)}
            onClick={() => request({ kind: 'answer', choices })}
          >
            Answer
          </Button>
          <Button secondary disabled={locked} onClick={() => request({ kind: 'discard' })}>
            Discard
          </Button>
        </div>
      )}
      {ticket && <About ticket={ticket} />}
    </main>
  );
}
