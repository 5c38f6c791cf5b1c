import type { ComponentProps } from 'react';
import { Icon } from './Icon';
import './IconButton.css';

interface Props extends ComponentProps<'button'> {
  icon: string;
  label: string;
}

export function IconButton({ icon, label, ...button }: Props) {
  return (
    <button className="icon-button" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
