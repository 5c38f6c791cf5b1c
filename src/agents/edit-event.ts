import { diffLines } from 'diff';
import path from 'node:path';
import type { AgentEvent } from '../ledger/records/agent-events';
import { wayInside } from '../system/files';

const MOST_CHANGED_LINES = 2000;

/** A path as a person would name it. */
export const shownPath = (cwd: string, file: string): string => wayInside(cwd, path.resolve(cwd, file)) || file;

/** The counts are left out where the texts are unknown, or differ too much to compare at once. */
export function editEvent(cwd: string, file: string, before?: string, after?: string): AgentEvent {
  const parts = after === undefined ? undefined : diffLines(before ?? '', after, { maxEditLength: MOST_CHANGED_LINES });
  const count = (side: 'added' | 'removed') => parts?.reduce((sum, part) => sum + (part[side] ? part.count : 0), 0);
  return { type: 'edit', path: shownPath(cwd, file), added: count('added'), removed: count('removed') };
}
