import { withdraw } from '../../features/decisions/questions';
import type { Project } from '../projects/project';
import { confirm } from '../ui/failures';

export async function discard(project: Project, ids: string[]): Promise<void> {
  const ledger = project.writable();
  if (await confirm('Discard this without a decision?', 'It expires, and stays on record.', 'Discard'))
    for (const id of ids) await withdraw(ledger, id);
}
