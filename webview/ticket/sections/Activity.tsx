import { type KeyboardEvent, useState } from 'react';
import type { OpenQuestion } from '../../../src/features/board/ticket-view';
import { Icon } from '../../ui/Icon';
import { IconButton } from '../../ui/IconButton';
import { consume, keyName } from '../../ui/keys';
import { TextBox } from '../form/Field';
import { keep } from '../store/editing';
import { panel, send, setMessage, usePanel } from '../store/store';
import { Stream } from './Stream';

const onEnter = (run: () => void) => (event: KeyboardEvent) => {
  if (keyName(event.nativeEvent) !== 'Enter') return;
  consume(event);
  run();
};

function Question({ question: { id, text, options } }: { question: OpenQuestion }) {
  const [typed, setTyped] = useState('');
  const answer = (choice: string) => id && choice.trim() && send({ kind: 'answer', id, choice });
  return (
    <div className="callout" role="group" aria-label="A question for you" data-question>
      <p className="prose" role="alert" tabIndex={0}>
        {text}
      </p>
      <div className="buttons">
        {options.map((option, at) => (
          <button key={option} className={at === 0 ? 'button primary' : 'button'} onClick={() => answer(option)}>
            {option}
          </button>
        ))}
      </div>
      {id && options.length === 0 && (
        <TextBox
          aria-label="Your answer"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={onEnter(() => answer(typed))}
          onInput={keep}
        />
      )}
    </div>
  );
}

function say(): void {
  const { text, isSending } = panel.get().message;
  if (isSending || text.trim() === '') return;
  setMessage({ text, isSending: true });
  send({ kind: 'say', text });
}

export function Activity() {
  const {
    view: { card, questions, unread },
    readOnly,
  } = usePanel(({ shown }) => shown!);
  const message = usePanel((state) => state.message);
  const cost = card.agents?.flatMap(({ cost }) => cost ?? []).join(' · ');
  const label = questions.some(({ id }) => !id) ? 'Answer the agent…' : 'Tell the agent something…';
  return (
    <aside aria-label="Activity">
      <div className="heading">
        <h2>Activity</h2>
        <span className="note">{cost}</span>
      </div>
      <Stream />
      {unread.map((text, at) => (
        <p key={at} className="note">
          <Icon name="mail" />
          <span>The builder reads this next: {text}</span>
        </p>
      ))}
      {!readOnly && questions.map((question) => <Question key={question.id ?? question.text} question={question} />)}
      {!readOnly && card.state !== 'done' && (
        <div className="row">
          <TextBox
            aria-label="Message to the agent"
            placeholder={label}
            value={message.text}
            readOnly={message.isSending}
            onChange={({ target }) => setMessage({ text: target.value })}
            onKeyDown={onEnter(say)}
            onInput={keep}
          />
          <IconButton icon="send" label="Send" onClick={say} />
        </div>
      )}
      {message.error && (
        <p className="note" role="alert">
          {message.error}
        </p>
      )}
    </aside>
  );
}
