/** Decides what an agent asks to do: by rule where that is safe, and otherwise by asking the person. */

import * as z from 'zod/mini';
import { shownPath } from '../agents/edit-event';
import { realPathFrom } from '../agents/interactive/real-path';
import type { PermissionRequest } from '../agents/session';
import { ask, PERMISSION, PERMISSION_KIND, withdraw } from '../features/decisions/questions';
import { paths } from '../ledger/model/paths';
import { Ledger } from '../ledger/reader/ledger';
import type { AgentEvent } from '../ledger/records/agent-events';
import { findDecision } from '../ledger/records/decision';
import { replaceFile } from '../ledger/store/disk';
import { withLedgerLock } from '../ledger/store/lock';
import { formatJson } from '../ledger/text/json';
import { shapeReader } from '../ledger/text/shape';
import { sha256 } from '../ledger/text/stamps';
import { maskSecrets } from '../system/secrets';
import { oneLine, plainText } from '../system/terminal-text';
import { isAllowedCommand, placeOf } from './allowed-commands';
import { answersTo, isReachable } from './ask-person';
import { waitWithClocksStopped } from './rate-limit';
import { RunContext } from './run-context';

/** After this long, nobody is taken to be there. */
const PATIENCE_MS = 15 * 60_000;
/** A person cannot judge a request that they cannot read to its end. */
const LONGEST_REQUEST = 2000;
const MOST_DENIALS = 50;

const parseAllowed = shapeReader(() => z.object({ allow: z.array(z.string()) }));
const alwaysAllowed = (ledger: Ledger): string[] => parseAllowed(ledger.readIfAble(paths.allowedRequests))?.allow ?? [];

const hashOf = (text: string): string => `sha256:${sha256(text)}`;

/** A request that holds a secret is known by its hash. The masked text is there for a person to find it by. */
function entryFor(text: string): string {
  const masked = maskSecrets(text);
  return masked === text ? text : `${hashOf(text)} ${masked}`;
}

export interface Scope {
  role: string;
  ticket?: string;
  cwd: string;
  /** Without them, the step may only read. */
  commands?: string[];
  emit: (event: AgentEvent) => void;
  onWaiting: (isWaiting: boolean) => void;
}

/** In another folder, the same words run other scripts on other files. */
const isElsewhere = ({ folder }: PermissionRequest, cwd: string): boolean =>
  folder !== undefined && realPathFrom(cwd, folder) !== realPathFrom(cwd, '.');

function describeRequest(request: PermissionRequest, cwd: string): string {
  const { kind, text, paths, folder } = request;
  const files = paths.map((file) => shownPath(cwd, file)).join(', ');
  return kind === 'command'
    ? `run${isElsewhere(request, cwd) ? ` in ${folder}` : ''}: ${text}`
    : files && (kind === 'edit' || kind === 'read')
      ? `${kind}: ${files}`
      : `use: ${text}`;
}

export class Permissions {
  /** Read before the step, so that the agent cannot add to it. */
  private readonly always: string[];

  constructor(
    private readonly context: RunContext,
    private readonly scope: Scope,
  ) {
    this.always = alwaysAllowed(context.ledger);
  }

  readonly permit = async (request: PermissionRequest, over: AbortSignal): Promise<boolean> => {
    const { scope, context } = this;
    const text = describeRequest(request, scope.cwd);
    const ruling = this.rule(request, text);
    if (ruling) return true;
    const isAllowed = ruling ?? (await this.askPerson(text, over));
    scope.emit({ type: 'permission', text, outcome: isAllowed ? 'allowed' : 'denied' });
    if (isAllowed === undefined && !over.aborted && context.denials.size < MOST_DENIALS)
      context.denials.add(`${scope.ticket ?? scope.role} asked to ${oneLine(maskSecrets(text)).slice(0, 200)}`);
    return isAllowed === true;
  };

  /** Undefined where it is for a person to say. */
  private rule(request: PermissionRequest, text: string): boolean | undefined {
    const { kind, paths } = request;
    const { cwd, commands } = this.scope;
    const places = paths.map((file) => placeOf(cwd, file));
    const isInside = places.length > 0 && places.every((place) => place === 'inside');
    if (kind === 'think' || (kind === 'read' && isInside)) return true;
    if (!commands || (kind === 'edit' && places.includes('ours'))) return false;
    if (kind === 'edit' && isInside) return true;
    const hash = hashOf(text);
    if (this.always.some((entry) => entry === text || entry.startsWith(hash))) return true;
    return kind === 'command' && !isElsewhere(request, cwd) && isAllowedCommand(request.text, commands, cwd)
      ? true
      : undefined;
  }

  /** Undefined if nobody answered. */
  private async askPerson(text: string, over: AbortSignal): Promise<boolean | undefined> {
    const { context, scope } = this;
    const {
      ledger,
      options: { person = {} },
    } = context;
    if (!isReachable(person) || text.length > LONGEST_REQUEST) return undefined;
    const { id } = await ask(ledger, {
      provider: 'ct2',
      role: `ct2-${scope.role}`,
      kind: PERMISSION_KIND,
      ticket: scope.ticket,
      question: `The builder${scope.ticket ? ` of ${scope.ticket}` : ''} wants to ${plainText(maskSecrets(text))}`,
      options: Object.values(PERMISSION),
    });
    scope.emit({ type: 'permission', text, outcome: 'asked' });
    scope.onWaiting(true);
    const answered = new AbortController();
    let isTooLate = false;
    const patience = waitWithClocksStopped(
      ledger,
      scope.ticket,
      Math.min(PATIENCE_MS, context.millisecondsLeft),
      answered.signal,
    ).then(
      () => (isTooLate = true),
      () => undefined,
    );
    try {
      const [choice] = await answersTo(context, person, id, { isMoot: () => isTooLate || over.aborted });
      if (choice === PERMISSION.always) await this.remember(entryFor(text));
      return choice === undefined && isTooLate
        ? undefined
        : choice === PERMISSION.allow || choice === PERMISSION.always;
    } finally {
      answered.abort();
      await patience;
      if (findDecision(ledger, id)?.status === 'pending') await withdraw(ledger, id);
      scope.onWaiting(false);
    }
  }

  private remember(entry: string): Promise<void> {
    const { ledger } = this.context;
    this.always.push(entry);
    return withLedgerLock(ledger, () => {
      const saved = ledger.readIfAble(paths.allowedRequests);
      if (saved?.trim() && !parseAllowed(saved))
        return this.context.warn(
          `Your answer holds for this step only, since ${paths.allowedRequests} is not of the form {"allow": ["run: npx tsc"]}.`,
        );
      replaceFile(
        ledger,
        paths.allowedRequests,
        formatJson({ allow: [...new Set([...alwaysAllowed(ledger), entry])] }),
      );
    });
  }
}
