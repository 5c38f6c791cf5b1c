import { check, pickup, plan, submit, tick } from './building';
import { draft, revise, seal } from './planning';
import { review } from './reviewing';
import { message, show, status } from './shared';

/** What only a person may decide has no tool: confirming a quick fix, resuming an escalation, landing, publishing. */
export const TOOLS = [status, show, draft, seal, revise, pickup, plan, check, tick, submit, review, message];
