import vm from 'node:vm';
import * as z from 'zod/mini';
import { paths } from '../../../ledger/model/paths';
import type { Ledger } from '../../../ledger/reader/ledger';
import { rawText } from '../../../ledger/text/body';
import { parseObject } from '../../../ledger/text/json';
import type { Ticket } from '../../../ledger/tickets/ticket';
import { errnoOf } from '../../../system/errors';
import { gateCheck, type GateCheck } from '../gate-check';

const lintSchema = () =>
  z.object({
    id: z.string(),
    section: z._default(z.enum(['requirements', 'constraints', 'context', 'acceptance-criteria', 'any']), 'any'),
    pattern: z.string(),
    mode: z.enum(['must-match', 'must-not-match']),
    advice: z._default(z.string(), ''),
  });

const TIME_LIMIT_MS = 100;
/** For all patterns together, since a file can hold thousands that each stay within their own limit. */
const TOTAL_LIMIT_MS = 1000;
/** Patterns that ran out of time once are not tried again. */
const runaways = new Set<string>();
let sandbox: vm.Context | undefined;

function fromPython(pattern: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(prefix.length)
    .replaceAll('(?P<', '(?<')
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>');
  return new RegExp(
    source.replace(/\\./g, (escape) => ({ '\\A': '(?<![^])', '\\Z': '(?![^])' })[escape] ?? escape),
    flags,
  );
}

/** Undefined for a bad pattern, and for one that backtracks without end: only `vm` can interrupt a regular expression. */
function search(pattern: string, text: string, attempt = 1): boolean | undefined {
  if (runaways.has(pattern)) return undefined;
  const before = process.cpuUsage();
  try {
    sandbox = Object.assign(sandbox ?? vm.createContext(), { expression: fromPython(pattern), text });
    return vm.runInContext('expression.test(text)', sandbox, { timeout: TIME_LIMIT_MS }) as boolean;
  } catch (error) {
    // On a busy machine the time can pass with the pattern hardly run.
    const wasStarved = process.cpuUsage(before).user / 1000 < TIME_LIMIT_MS / 10;
    if (wasStarved && errnoOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' && attempt < 3)
      return search(pattern, text, attempt + 1);
    runaways.add(pattern);
    return undefined;
  }
}

/** The project's own advice on drafts. It never blocks. */
export function planningLints(ledger: Ledger, ticket: Ticket): GateCheck[] {
  const lints = parseObject(ledger.readIfAble(paths.planningLints))?.lints;
  if (!Array.isArray(lints) || lints.length === 0) return [];
  const schema = lintSchema();
  const deadline = performance.now() + TOTAL_LIMIT_MS;
  return lints.flatMap((entry) => {
    if (performance.now() > deadline) return [];
    const { data: lint } = schema.safeParse(entry);
    if (!lint) return [];
    const section = ticket.body.section(lint.section.replace('-', ' '));
    const text = lint.section === 'any' ? ticket.body.lines.map(({ raw }) => raw).join('\n') : rawText(section);
    if (search(lint.pattern, text) !== (lint.mode === 'must-not-match')) return [];
    const advice = { line: section?.line ?? ticket.front.closeLine, message: lint.advice || lint.id, warning: true };
    return gateCheck(`seal_gate_lint_${lint.id}`, { advice: lint.advice, lint: lint.id }, [advice]);
  });
}
