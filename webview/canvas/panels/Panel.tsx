import type { MouseEvent, ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Icon } from '../../ui/Icon';
import './Panel.css';

export function Panel({
  id,
  title,
  hint,
  children,
}: {
  id: string;
  title: string;
  hint?: string;
  children: ReactNode;
}) {
  return (
    <section className="panel" id={id} data-panel={id} aria-labelledby={`${id}-title`} tabIndex={-1}>
      <h2 id={`${id}-title`}>{title}</h2>
      {hint && <p className="hint editing">{hint}</p>}
      {children}
    </section>
  );
}

/** It stands right after its list, and puts the cursor in the row that it adds. */
export function AddButton({ children, onAdd }: { children: string; onAdd: () => void }) {
  function onClick({ currentTarget }: MouseEvent) {
    flushSync(onAdd);
    currentTarget.previousElementSibling?.lastElementChild?.querySelector<HTMLElement>('input.cell')?.focus();
  }
  return (
    <button className="link add editing" onClick={onClick}>
      <Icon name="add" />
      {children}
    </button>
  );
}

export function jumpTo(id: string): void {
  const panel = document.getElementById(id);
  panel?.scrollIntoView({ block: 'start' });
  panel?.focus({ preventScroll: true });
}
