import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react';
import type { FormField, TicketForm } from '../../../src/core/tickets/form';
import { inPlainWords } from '../../../src/ledger/model/plain-words';
import { Icon } from '../../ui/Icon';
import { resolveConflict, saveAll } from '../store/editing';
import { usePanel } from '../store/store';

export const useValue = <Name extends FormField>(field: Name): TicketForm[Name] =>
  usePanel(({ typed, shown }) => (typed[field]?.value ?? shown!.view.form[field]) as TicketForm[Name]);

/** A box that grows with its text. */
export function TextBox(props: ComponentProps<'textarea'>) {
  const ref = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const box = ref.current!;
    const fit = () => {
      box.style.height = '0';
      box.style.height = `${box.scrollHeight + 2}px`;
    };
    fit();
    window.addEventListener('resize', fit);
    return () => window.removeEventListener('resize', fit);
  }, [props.value]);
  return <textarea ref={ref} rows={1} dir="auto" onBlur={saveAll} {...props} />;
}

/** What is still missing from a field, and why it could not be saved. */
export function Notes({ field }: { field?: FormField }) {
  const hints = usePanel(({ isUnsealing, hints, shown }) => (isUnsealing ? hints : shown!.view.hints));
  const typed = usePanel(({ typed }) => field && typed[field]);
  return (
    <>
      {field && typed?.error && (
        <p className="note" role="alert">
          <Icon name="error" tone="error" />
          <span>{typed.error}</span>
          {typed.status === 'conflict' && (
            <>
              <button className="link" onClick={() => resolveConflict(field, 'theirs')}>
                Take Theirs
              </button>
              <button className="link" onClick={() => resolveConflict(field, 'mine')}>
                Keep Mine
              </button>
            </>
          )}
        </p>
      )}
      {hints.map(
        ({ field: its, message, isAdvice }) =>
          its === field && (
            <p key={message} className="note" data-hint>
              <Icon name={isAdvice ? 'lightbulb' : 'info'} />
              <span>{inPlainWords(message)}</span>
            </p>
          ),
      )}
    </>
  );
}

export function Field({ field, label, children }: { field: FormField; label: string; children: ReactNode }) {
  return (
    <section className="field" data-field={field}>
      <h2>{label}</h2>
      {children}
      <Notes field={field} />
    </section>
  );
}
