import './Toggle.css';

interface Props {
  children: string;
  title?: string;
  pressed: boolean;
  onToggle: () => void;
}

export function Toggle({ children, title, pressed, onToggle }: Props) {
  return (
    <button className="toggle" title={title} aria-pressed={pressed} onClick={onToggle}>
      {children}
    </button>
  );
}
