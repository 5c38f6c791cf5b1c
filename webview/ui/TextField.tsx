import type { KeyboardEvent, ReactNode } from 'react';
import { Icon } from './Icon';
import { consume, keyName } from './keys';
import './TextField.css';
import './toolkit';

interface Props {
  id: string;
  /** Read by screen readers; the placeholder is what shows. */
  label: string;
  placeholder: string;
  icon: string;
  value: string;
  disabled?: boolean;
  invalid?: boolean;
  onChange: (value: string) => void;
  /** Handlers by `keyName`. None fires while an input method is composing. */
  keys: Partial<Record<string, () => void>>;
  /** Small controls at the end of the box. */
  children?: ReactNode;
}

export function TextField({ id, label, placeholder, icon, value, disabled, invalid, onChange, keys, children }: Props) {
  function onKeyDown(event: KeyboardEvent) {
    const handler = keys[keyName(event.nativeEvent) ?? ''];
    if (!handler) return;
    consume(event);
    handler();
  }

  return (
    <div className="text-field" data-invalid={invalid || undefined}>
      <Icon name={icon} />
      <vscode-text-field
        id={id}
        placeholder={placeholder}
        value={value}
        disabled={disabled ?? false}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      >
        {label}
      </vscode-text-field>
      {children}
    </div>
  );
}
