/**
 * A hold on something for as long as a process lives. Each holder has a file in one folder. It writes that first and
 * counts afterwards, so two that come at once may both step back, and never both go on.
 */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isMissing } from './errors';
import { remove, rename } from './files';
import { identify, isSameProcess, killTree, type ProcessIdentity } from './processes';

interface Holder extends ProcessIdentity {
  child?: ProcessIdentity;
}

export interface Lease {
  /** A command that would outlive a kill. Whoever finds the lease dead ends it. */
  adopt: (pid: number) => void;
  release: () => void;
}

/** Leases that this process has given up and could not remove. It must not wait for those. */
const givenUp = new Set<string>();

function release(file: string): void {
  try {
    remove(file);
  } catch {
    givenUp.add(file);
  }
}

/** Clears the lease of a process that has died. */
function isHeld(file: string): boolean {
  let holder: Holder | undefined;
  try {
    holder = JSON.parse(fs.readFileSync(file, 'utf8')) as Holder;
  } catch (error) {
    if (isMissing(error)) return false;
  }
  if (holder && isSameProcess(holder) && !givenUp.has(file)) return true;
  if (holder?.child?.started && isSameProcess(holder.child)) killTree(holder.child.pid);
  release(file);
  return false;
}

/** The leases of a name that are held, or of any name. Those of the dead are cleared. */
export const heldLeases = (folder: string, name = ''): string[] =>
  fs
    .readdirSync(folder)
    .filter((file) => file.startsWith(name) && file.endsWith('.lease') && isHeld(path.join(folder, file)));

/** Undefined while `capacity` others hold it. */
export function tryLease(folder: string, name: string, capacity = 1): Lease | undefined {
  const id = `${process.pid}-${randomBytes(4).toString('hex')}`;
  const [file, staged] = [path.join(folder, `${name}.${id}.lease`), path.join(folder, `${id}.staged`)];
  const write = (child?: ProcessIdentity) => {
    try {
      fs.writeFileSync(staged, JSON.stringify({ ...identify(process.pid), child }));
      rename(staged, file);
    } finally {
      release(staged);
    }
  };
  let isTaken = false;
  try {
    write();
    isTaken = heldLeases(folder, `${name}.`).length <= capacity;
  } finally {
    if (!isTaken) release(file);
  }
  const adopt = (pid: number) => {
    try {
      write(identify(pid));
    } catch {
      // The command is running by now, and only the clearing up after a kill depends on this.
    }
  };
  return isTaken ? { adopt, release: () => release(file) } : undefined;
}
