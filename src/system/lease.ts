/**
 * A hold on something for as long as a process lives. Each holder has a file in one folder. It writes that first and
 * counts afterwards, so two that come at once may both step back, and never both go on.
 */
import { randomUUID } from 'node:crypto';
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

/** Clears the lease of a process that has died. */
function isHeld(file: string): boolean {
  let holder: Holder | undefined;
  try {
    holder = JSON.parse(fs.readFileSync(file, 'utf8')) as Holder;
  } catch (error) {
    if (isMissing(error)) return false;
  }
  if (holder && isSameProcess(holder)) return true;
  if (holder?.child?.started && isSameProcess(holder.child)) killTree(holder.child.pid);
  remove(file);
  return false;
}

/** Undefined while `capacity` others hold it. */
export function tryLease(folder: string, capacity = 1): Lease | undefined {
  const file = path.join(folder, `${randomUUID()}.lease`);
  const write = (child?: ProcessIdentity) => {
    fs.writeFileSync(`${file}.new`, JSON.stringify({ ...identify(process.pid), child }));
    rename(`${file}.new`, file);
  };
  write();
  const leases = fs.readdirSync(folder).filter((name) => name.endsWith('.lease'));
  if (leases.filter((name) => isHeld(path.join(folder, name))).length > capacity) return void remove(file);
  return { adopt: (pid) => write(identify(pid)), release: () => remove(file) };
}
