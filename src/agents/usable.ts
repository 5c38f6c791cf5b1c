/** What would stop an agent at its first step, and can be found out without paying for one. */
import os from 'node:os';
import type { KnownAgent } from '../ledger/config/agent-settings';
import { runProgram } from '../system/program';
import { oneLine } from '../system/terminal-text';
import { PRODUCTS } from './vendors';

const TIMEOUT_MS = 20_000;

export const askProgram = (cwd: string, program: string, ...args: string[]) =>
  runProgram(program, args, { cwd, timeoutMs: TIMEOUT_MS });

export const versionIn = (text: string): string | undefined => /\d+\.\d+(\.\d+)?/.exec(text)?.[0];

export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;

export interface Obstacle {
  cause: string;
  fix: string;
}

async function findObstacle(agent: KnownAgent, program: string): Promise<Obstacle | undefined> {
  const { oldest, install } = PRODUCTS[agent];
  const version = oldest && versionIn((await askProgram(os.tmpdir(), program, '--version')).stdout);
  if (oldest && version && isOlder(version, oldest))
    return { cause: `it is too old, since CT2 needs ${oldest} or later`, fix: `Update it with "${install}".` };
  if (agent !== 'codex' || process.platform !== 'linux') return undefined;

  // Without its sandbox every command fails, and a reviewer might approve what it could not read.
  const { ok, failure } = await askProgram(os.tmpdir(), program, 'sandbox', '--', 'true');
  const refusal = ok ? undefined : /^.*(bwrap|bubblewrap|namespace|landlock).*$/im.exec(failure)?.[0];
  const fix =
    'On Ubuntu, AppArmor is the usual cause: install the bubblewrap package, and allow it to make user namespaces.';
  return refusal ? { cause: `its sandbox does not start (${oneLine(refusal)})`, fix } : undefined;
}

const usable = new Set<string>();

export async function obstacleTo(agent: KnownAgent, program: string): Promise<Obstacle | undefined> {
  const obstacle = usable.has(program) ? undefined : await findObstacle(agent, program);
  if (!obstacle) usable.add(program);
  return obstacle;
}
