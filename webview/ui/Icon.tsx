import '@vscode/codicons/dist/codicon.css';

export type Tone = 'good' | 'neutral' | 'warning' | 'error';

interface Props {
  /** A codicon's name. */
  name: string;
  tone?: Tone;
}

/** Decoration only: whatever it means must also be said in words beside it. */
export function Icon({ name, tone }: Props) {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  return <i className={`codicon codicon-${name}${spin}`} data-tone={tone} aria-hidden />;
}
