import * as z from 'zod/mini';
import brief from '../../../spec/steps/score.md';
import { prompt, quoted } from '../../runtime/prompt';
import type { SupervisedRun } from '../supervisor/run';
import type { LogRow } from '../supervisor/tables';

const FACTORS = [
  'leverage',
  'fit',
  'unblocks',
  'evidence',
  'provable',
  'reversible',
  'simplifies',
  'conflict',
] as const;
const TOP = 5;

const factor = z.int().check(z.gte(0), z.lte(TOP));
const Score = z.object({
  key: z.string(),
  ...(Object.fromEntries(FACTORS.map((name) => [name, factor])) as Record<(typeof FACTORS)[number], typeof factor>),
});
const Scores = z.object({ scores: z.array(Score) });

const totalOf = (score: z.infer<typeof Score>): number =>
  FACTORS.reduce((sum, name) => sum + (name === 'conflict' ? TOP - score[name] : score[name]), 0);

/** The agent scores, and we add up. With one packet ready there is nothing to score, and no call is made. */
export async function choosePacket(run: SupervisedRun, ready: LogRow<'packet'>[]): Promise<LogRow<'packet'>> {
  const keys = ready.map(({ key }) => key);
  const step = `score:${keys.join(',')}`;
  if (ready.length === 1) {
    run.log.set('selection', step, { chosen: keys[0], reason: 'No score needed: no other packet was ready.' });
    return ready[0]!;
  }
  const text = ready
    .map(
      ({ key, proposal }) =>
        `${key}: ${proposal.title}\n${proposal.context}\nTouches ${proposal.touched_files.join(', ')}`,
    )
    .join('\n\n');
  const { scores } = await run.ask(step, {
    name: 'score',
    prompt: prompt(brief, quoted('The objective', run.profile.target), quoted('The packets', text)),
    answer: Scores,
    faultsOf: (answer) =>
      keys.flatMap((key) => (answer.scores.some((each) => each.key === key) ? [] : `Packet "${key}" has no score.`)),
  });
  const ranked = ready
    .map((packet) => ({ packet, total: totalOf(scores.find(({ key }) => key === packet.key)!) }))
    .sort((a, b) => b.total - a.total);
  const [best, ...others] = ranked.map(({ packet, total }) => `${packet.key} (${total})`);
  run.log.set('selection', step, {
    chosen: ranked[0]!.packet.key,
    reason: `${best} scored highest of ${TOP * FACTORS.length}, before ${others.join(', ')}.`,
  });
  return ranked[0]!.packet;
}
