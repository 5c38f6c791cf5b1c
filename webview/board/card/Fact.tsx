import type { ReactNode } from 'react';
import { Icon, type Tone } from '../../ui/Icon';

interface Props {
  icon: string;
  tone?: Tone;
  /** The longer wording, shown on hover. */
  detail: string;
  children: ReactNode;
}

/** An icon and a few words. Only the icon takes the tone: the theme's status colours are too faint for small text. */
export function Fact({ icon, tone, detail, children }: Props) {
  return (
    <span className="fact" title={detail} data-tone={tone}>
      <Icon name={icon} tone={tone} />
      <span className="truncate">{children}</span>
    </span>
  );
}
