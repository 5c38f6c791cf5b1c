import type { Project } from './projects/project';
export const askConsent = (project: Project): Promise<void> => Promise.resolve(void project);
