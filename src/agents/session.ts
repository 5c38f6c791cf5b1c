/** What every kind of agent looks like from above. Nothing outside this folder reads a vendor's own output. */

import type { AgentSettings } from '../ledger/config/agent-settings';
import type { AgentEvent } from '../ledger/records/agent-events';
import { Usage } from '../ledger/records/telemetry';
import type { JsonSchema } from './json-schema';
import type { Trouble } from './trouble';

/** What holds for a whole session. */
export interface Setup {
  /** The program, found, and its first arguments. */
  argv: [string, ...string[]];
  settings: AgentSettings;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether it may edit its folder. */
  writes: boolean;
  /** Absolute folders that it must not read. */
  hidden?: string[];
  /** The JSON Schema of its answers. */
  schema: JsonSchema;
  maxUsd?: number;
  /** For files that the agent is to be given. It goes with the session. */
  scratch: string;
}

export interface PermissionRequest {
  kind: 'command' | 'edit' | 'read' | 'think' | 'other';
  /** The command line, or else the agent's own words for what it wants. */
  text: string;
  /** Absolute. */
  paths: string[];
  /** Absolute. Where the command is to run, if the agent says. */
  folder?: string;
}

/** One prompt, and where its consequences go. */
export interface Turn {
  prompt: string;
  maxUsd?: number;
  /** Ends the turn early. The reply then holds what is known by that time. */
  signal: AbortSignal;
  emit: (event: AgentEvent) => void;
  permit: (request: PermissionRequest) => Promise<boolean>;
  onStart: (pid: number) => void;
}

export interface Reply {
  answer?: Record<string, unknown>;
  /** Of this turn alone. */
  usage: Usage;
  trouble?: { kind: Trouble; detail: string; retryAfterMs?: number };
  /** Where its process has ended. */
  exitCode?: number;
  isFlood?: boolean;
}

export interface Session {
  /** Whether the next prompt would go on from the earlier ones. */
  readonly remembers: boolean;
  prompt(turn: Turn): Promise<Reply>;
  close(): Promise<void>;
}

export interface Launch {
  /** The arguments after `argv`. */
  args: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Adapter {
  launch(setup: Setup): Launch;
  /** Starts nothing until the first prompt. */
  open(setup: Setup): Session;
}

export const DENIED =
  'That was not allowed. Do not try it another way. Go on without it, or answer that you are blocked.';
