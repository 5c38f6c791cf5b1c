import type { Chart, Share } from '../../features/insights/charts';

/** The page's only message is that it is ready. */
export interface ToInsights {
  project: string;
  shares: Share[];
  charts: Chart[];
}
