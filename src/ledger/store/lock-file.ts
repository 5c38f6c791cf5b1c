/** The lock primitive, in the form that the reference tools respect. */
import fs from 'node:fs';
import { isMissing } from '../../system/errors';
import { remove, rename } from '../../system/files';
import { isRunning } from '../../system/processes';
import type { WritableLedger } from '../reader/ledger';
import { randomHex, timestamp } from '../text/stamps';
import { linkExclusively, withStaged, writablePath } from './disk';

const LIFETIME_MS = 600_000;
/** The reference creates its lock empty and writes the pid a moment later. */
const FILLING_MS = 5_000;
const RETRY_MS = 500;

export interface Holder {
  pid: number | undefined;
  live: boolean;
  /** Differs between any two holdings of one lock. */
  identity: string;
}

export interface HeldLock {
  /** Its last holder died with it, so there may be more to clear up. */
  tookOver: boolean;
  release(): void;
}

export function holderOf(file: string): Holder | undefined {
  try {
    const { mtimeMs, ino } = fs.lstatSync(file);
    const text = fs.readFileSync(file, 'utf8');
    const pid = Number(/^(?:pid:\s*)?(\d+)\s*$/m.exec(text)?.[1]) || undefined;
    const age = Date.now() - mtimeMs;
    const live = pid ? age < LIFETIME_MS && isRunning(pid) : text === '' && age < FILLING_MS;
    return { pid, live, identity: `${ino} ${mtimeMs} ${text}` };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Replaces a dead lock. A second lock picks one winner, who looks again before acting. */
function takeOver(ledger: WritableLedger, path: string, dead: Holder, staged: string): boolean {
  const turn = tryLock(ledger, `${path}.takeover.lock`);
  if (!turn) return false;
  try {
    if (holderOf(ledger.absolute(path))?.identity !== dead.identity) return false;
    rename(staged, ledger.absolute(path));
    return true;
  } finally {
    turn.release();
  }
}

/** The editor and the MCP server live on, so a lock that they failed to remove would shut everyone out. */
function unlock(file: string, content: string, attempt = 0): void {
  try {
    if (holderOf(file)?.identity.endsWith(` ${content}`)) remove(file);
  } catch {
    if (attempt === 0) unlock(file, content, 1);
    else if (attempt * RETRY_MS < LIFETIME_MS) setTimeout(unlock, RETRY_MS, file, content, attempt + 1).unref();
  }
}

/** Undefined when someone else holds it. The file is linked into place whole, since an empty lock reads as dead. */
export function tryLock(ledger: WritableLedger, path: string): HeldLock | undefined {
  const file = writablePath(ledger, path);
  const content = path.endsWith('-reconcile.lock')
    ? `${process.pid}\n`
    : `pid: ${process.pid}\ntimestamp: ${timestamp()}\ntoken: ${randomHex()}\n`;
  const release = () => unlock(file, content);

  const acquire = (staged: string): HeldLock | undefined => {
    if (linkExclusively(staged, file)) return { tookOver: false, release };
    const holder = holderOf(file);
    return holder && !holder.live && takeOver(ledger, path, holder, staged) ? { tookOver: true, release } : undefined;
  };
  return withStaged(ledger, content, acquire, { flush: false });
}
