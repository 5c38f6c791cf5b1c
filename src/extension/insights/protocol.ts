import * as z from 'zod/mini';
import type { Chart, Share } from '../../features/insights/charts';

export const FromInsights = z.object({ kind: z.literal('ready') });
export type FromInsights = z.infer<typeof FromInsights>;

export interface ToInsights {
  project: string;
  shares: Share[];
  charts: Chart[];
}
