import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { errnoOf } from './errors';

export function isRunning(pid: number): boolean {
  if (!Number.isSafeInteger(pid) || pid <= 0) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === 'EPERM';
  }
}

export interface ProcessIdentity {
  pid: number;
  /** Absent where the system does not say. */
  started?: string;
}

function startOf(pid: number): string | undefined {
  if (process.platform === 'win32') return undefined;
  if (process.platform !== 'linux') {
    // The text has to be the same whichever terminal or editor asks.
    const env = { ...process.env, TZ: 'UTC', LC_ALL: 'C' };
    return spawnSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8', env }).stdout?.trim() || undefined;
  }
  try {
    const fields = fs
      .readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? 'ended' : fields[19];
  } catch {
    return undefined;
  }
}

export const identify = (pid: number): ProcessIdentity => ({ pid, started: startOf(pid) });

/** Ids are used again, so a process is signalled only if it is the one that was recorded. */
export const isSameProcess = ({ pid, started }: ProcessIdentity): boolean => isRunning(pid) && startOf(pid) === started;

/** The editor's own Node needs ELECTRON_RUN_AS_NODE, but it would break any Electron app that a child starts. */
export const childEnvironment = (extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv => ({
  ...process.env,
  ELECTRON_RUN_AS_NODE: undefined,
  CT2_REPORT_FILE: undefined,
  ...extra,
});

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

export const kill = (pid: number): void => send(pid, 'SIGKILL');
export const terminate = (pid: number): void => send(pid, 'SIGTERM');

/** The process itself is the first. */
export function descendantsOf(root: number): number[] {
  const table = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = [...table.matchAll(/(\d+)\s+(\d+)/g)].map((row) => ({ pid: Number(row[1]), parent: Number(row[2]) }));
  const family = new Set([root]);
  for (const member of family) for (const row of rows) if (row.parent === member) family.add(row.pid);
  return [...family];
}

/** Ends what is left in the process group of a child that was spawned detached. */
export function killGroup(leader: number): void {
  if (process.platform !== 'win32') kill(-leader);
}

/** Ends a running child that was spawned detached, with all it started, in its group or not. */
export function killTree(root: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(root), '/t', '/f'], { windowsHide: true });
    return;
  }
  const family = descendantsOf(root);
  killGroup(root);
  family.forEach(kill);
}
