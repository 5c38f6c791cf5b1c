import { useBoard } from '../store/store';

/** Tells screen readers of moves. A refusal speaks for itself, as an alert. */
export function Announcer() {
  const { text, serial } = useBoard((state) => state.announcement);
  return (
    <div className="visually-hidden" role="status">
      <span key={serial}>{text}</span>
    </div>
  );
}
