import { useState } from 'react';
import type { FormCriterion } from '../../../src/core/tickets/form';
import { Icon } from '../../ui/Icon';
import { IconButton } from '../../ui/IconButton';
import { type } from '../store/editing';
import { send, usePanel } from '../store/store';
import { Field, TextBox, useValue } from './Field';

const BLANK: FormCriterion = { text: '', checks: [] };

function Check({ command, label, onChange }: { command: string; label: string; onChange: (command: string) => void }) {
  const tried = usePanel((state) =>
    Object.hasOwn(state.tried, command.trim()) ? state.tried[command.trim()] : undefined,
  );
  const isRunning = tried && tried.ok === undefined;
  return (
    <>
      <div className="row">
        <input
          className="code"
          list="commands"
          spellCheck={false}
          aria-label={label}
          placeholder="Its check: a command that fails until this is true"
          value={command}
          onChange={({ target }) => onChange(target.value)}
        />
        <button
          className="button"
          disabled={command.trim() === '' || isRunning}
          onClick={() => send({ kind: 'try', command: command.trim() })}
        >
          Try This Check
        </button>
      </div>
      {tried && (
        <div role="status">
          <p className="note">
            <Icon name={isRunning ? 'loading' : 'beaker'} />
            <span>{tried.text}</span>
          </p>
          {tried.output && <pre tabIndex={0}>{tried.output}</pre>}
        </div>
      )}
    </>
  );
}

export function CriteriaField() {
  const written = useValue('criteria');
  const suggestions = usePanel(({ shown }) => shown!.suggestions);
  const [added, setAdded] = useState(-1);
  const criteria = written.length > 0 ? written : [BLANK];
  const change = (at: number, part: Partial<FormCriterion>) =>
    type(
      'criteria',
      criteria.map((each, index) => (index === at ? { ...each, ...part } : each)),
    );
  const add = () => (setAdded(criteria.length), type('criteria', [...criteria, BLANK]));

  return (
    <Field field="criteria" label="Criteria">
      <ol className="criteria-form">
        {criteria.map(({ text, checks }, at) => (
          <li key={at}>
            <div className="row">
              <TextBox
                aria-label={`Criterion ${at + 1}`}
                placeholder="Something that can be seen to hold when it is done"
                autoFocus={at === added}
                value={text}
                onChange={({ target }) => change(at, { text: target.value.replaceAll('\n', '') })}
              />
              <IconButton
                icon="close"
                label={`Remove criterion ${at + 1}`}
                onClick={() =>
                  type(
                    'criteria',
                    criteria.filter((_, index) => index !== at),
                  )
                }
              />
            </div>
            {(checks.length > 0 ? checks : ['']).map((command, index, all) => (
              <Check
                key={index}
                command={command}
                label={`Check of criterion ${at + 1}`}
                onChange={(next) => change(at, { checks: all.map((each, place) => (place === index ? next : each)) })}
              />
            ))}
          </li>
        ))}
      </ol>
      <datalist id="commands">
        {suggestions.map((command) => (
          <option key={command} value={command} />
        ))}
      </datalist>
      <button className="link" onClick={add}>
        Add a Criterion
      </button>
    </Field>
  );
}
