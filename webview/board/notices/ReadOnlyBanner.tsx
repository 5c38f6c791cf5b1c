import { Icon } from '../../ui/Icon';
import './ReadOnlyBanner.css';

export function ReadOnlyBanner({ reason }: { reason: string }) {
  return (
    <p className="read-only" role="note">
      <Icon name="lock" />
      {reason}
    </p>
  );
}
