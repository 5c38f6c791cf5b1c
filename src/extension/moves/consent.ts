import { needsConsent, recordConsent, whatIsPublished } from '../../features/github/consent';
import type { Project } from '../projects/project';
import { confirm } from '../ui/failures';

const declined = new WeakSet<Project>();

/** A ledger made by other tools publishes unasked. Until the user allows it here, nothing is sent. */
export async function askConsent(project: Project): Promise<void> {
  const ledger = project.writable();
  if (declined.has(project) || !needsConsent(ledger)) return;
  const detail = `harness.yaml posts ${whatIsPublished(ledger.config)}. If you allow it, you will not be asked again for this project.`;
  if ((await confirm('Let CT2 publish to GitHub?', detail, 'Allow', 'Not Now')) === 'Allow') recordConsent(ledger);
  else declined.add(project);
}
