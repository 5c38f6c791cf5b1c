/** What agents do, as it happens: a file for each step, with one JSON object on each line. */

import fs from 'node:fs';
import * as z from 'zod/mini';
import { paths } from '../model/paths';
import type { Ledger } from '../reader/ledger';
import { type ShapeOf, shapeReader } from '../text/shape';
import { Usage } from './telemetry';

const parseEvent = shapeReader(() => {
  const [text, count] = [z.string(), z.optional(z.number())];
  return z.intersection(
    z.object({ time: z.number() }),
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('step'), role: text, step: text, agent: text, continues: z.optional(z.boolean()) }),
      /** `text` is the agent's own words, `output` what it or a tool printed, `message` what a person told it, and `feedback` what CT2 found wrong. */
      z.object({ type: z.enum(['text', 'output', 'message', 'feedback', 'answer', 'failure']), text }),
      z.object({ type: z.literal('tool'), kind: z.enum(['read', 'search', 'command', 'other']), text }),
      z.object({ type: z.literal('edit'), path: text, added: count, removed: count }),
      z.object({ type: z.literal('permission'), text, outcome: z.enum(['asked', 'allowed', 'denied']) }),
      z.extend(Usage, { type: z.literal('usage') }),
      z.object({ type: z.literal('end'), duration_ms: z.number() }),
    ]),
  );
});

export type LoggedEvent = ShapeOf<typeof parseEvent>;
type Untimed<Event> = Event extends unknown ? Omit<Event, 'time'> : never;
export type AgentEvent = Untimed<LoggedEvent>;

/** Reads a ticket's events, and on each later call those that have been added. */
export class EventFollower {
  private readonly bytesRead = new Map<string, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly ticket?: string,
  ) {}

  /** Oldest step first. */
  read(): (LoggedEvent & { file: string })[] {
    const folder = this.ledger.absolute(paths.agentEvents);
    return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
      .filter((name) => this.ticket === undefined || name.includes(`Z-${this.ticket}-`))
      .sort()
      .flatMap((file) =>
        this.addedTo(`${folder}/${file}`).flatMap((line) => {
          const event = parseEvent(line);
          return event ? { ...event, file } : [];
        }),
      );
  }

  /** Whole lines only, since the last may still be being written. */
  private addedTo(file: string): string[] {
    const from = this.bytesRead.get(file) ?? 0;
    const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= from) return [];
    const [descriptor, added] = [fs.openSync(file, 'r'), Buffer.alloc(size - from)];
    try {
      fs.readSync(descriptor, added, 0, added.length, from);
    } finally {
      fs.closeSync(descriptor);
    }
    const end = added.lastIndexOf('\n') + 1;
    this.bytesRead.set(file, from + end);
    return added.toString('utf8', 0, end).split('\n');
  }
}
