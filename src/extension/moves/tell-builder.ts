import { sayToBuilder } from '../../app/say';
import { blocksOn } from '../../core/tickets/blocked-messages';
import type { Target } from '../projects/target';
import { showFailure } from '../ui/failures';
import { resumeBuild } from './resume-build';

/** Sends a message. If it answers the builder's question, the work goes on, and there is nothing more to say. */
export async function tellBuilder({ project, file }: Target, text: string): Promise<string | undefined> {
  const isAnswer = blocksOn(project.fresh(), file.id, 'forge').length > 0;
  const { outcome } = await sayToBuilder(project.writable(), file.name, text);
  if (!isAnswer) return outcome;
  resumeBuild(project, file.id).catch(showFailure);
  return undefined;
}
