import type { ComponentProps } from 'react';
import './Cell.css';

type Props<Tag extends 'input' | 'textarea' | 'select'> = Omit<ComponentProps<Tag>, 'onChange' | 'value'> & {
  label: string;
  value: string;
  onChange: (value: string) => void;
};

// These are native controls. A canvas can hold a thousand, and each of the toolkit's is a shadow tree of its own.

/** One line of text. The browser has already turned pasted line breaks into spaces. */
export function Cell({ label, onChange, className = '', ...input }: Props<'input'>) {
  return (
    <input
      className={`cell ${className}`}
      aria-label={label}
      onChange={({ target }) => onChange(target.value.replaceAll('\t', ' '))}
      {...input}
    />
  );
}

export function TextCell({ label, onChange, ...textarea }: Props<'textarea'>) {
  return (
    <textarea className="cell" aria-label={label} onChange={({ target }) => onChange(target.value)} {...textarea} />
  );
}

export function SelectCell({ label, onChange, ...select }: Props<'select'>) {
  return <select className="cell" aria-label={label} onChange={({ target }) => onChange(target.value)} {...select} />;
}
