// Provides the real coding agents, and the only place where our tests may start them: off the network.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Failure } from '../support/failure.mjs';
import { run } from '../support/programs.mjs';
import { makeScratchFolder, removeFolder } from '../support/scratch.mjs';
import { providePackages } from './install.mjs';

export const VERSIONS = { claude: '2.1.358', codex: '0.177.3', gemini: '0.72.0', opencode: '1.19.5' };
const SPECS = [
  `@anthropic-ai/claude-code@${VERSIONS.claude}`,
  `@openai/codex@${VERSIONS.codex}`,
  `@google/gemini-cli@${VERSIONS.gemini}`,
  `opencode-ai@${VERSIONS.opencode}`,
];

const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

/** Raising loopback takes a capability, which is dropped again before the command starts. */
const UNSHARE = [
  ...['--map-current-user', '--net', '--keep-caps', 'sh', '-ec'],
  'ip link set dev lo up; exec setpriv --ambient-caps=-all --inh-caps=-all -- "$0" "$@"',
];

/** Installs them on first use, and starts none. Returns their paths. */
export function provideAgents() {
  const modules = providePackages('agents', SPECS);
  // Without its install script, the launchers of Claude and OpenCode are stubs. The others are those that users run.
  const native = fs.readdirSync(path.join(modules, '@anthropic-ai')).find((name) => name.startsWith('claude-code-'));
  if (!native) throw new Failure(`npm installed no Claude Code for this platform in ${modules}.`);
  return {
    claude: path.join(modules, '@anthropic-ai', native, 'claude'),
    codex: path.join(modules, '@openai/codex/bin/codex.js'),
    gemini: path.join(modules, '.bin/gemini'),
    opencode: path.join(modules, `opencode-linux-${process.arch}/bin/opencode`),
  };
}

/** Why this machine cannot make the namespace, if it cannot. */
export function isolationObstacle() {
  if (process.platform !== 'linux') return 'Only Linux has network namespaces.';
  const probe = spawnSync('unshare', [...UNSHARE, 'true'], { env: { PATH: SYSTEM_PATH }, encoding: 'utf8' });
  if (probe.status === 0) return undefined;
  const cause = probe.error?.message ?? probe.stderr.trim();
  return `A network namespace takes util-linux, iproute2 and leave to make user namespaces (${cause}).`;
}

/** Runs Node with loopback as its only network, an empty home, and none of this machine's variables. */
export function isolatedNode(args) {
  const programs = provideAgents();
  const scratch = makeScratchFolder('agents');
  try {
    const [home, tmp, bin] = ['home', 'tmp', 'bin'].map((name) => path.join(scratch, name));
    for (const folder of [home, tmp, bin]) fs.mkdirSync(folder);
    // First on PATH, so that no agent of the machine's own is ever found.
    for (const [name, program] of Object.entries({ ...programs, node: process.execPath }))
      fs.symlinkSync(program, path.join(bin, name));
    const env = { PATH: `${bin}:${SYSTEM_PATH}:/usr/local/bin`, HOME: home, TMPDIR: tmp, ISOLATED_AGENTS: bin };
    run('unshare', [...UNSHARE, process.execPath, ...args], { env });
  } finally {
    removeFolder(scratch);
  }
}

/** For the inside: throws unless `isolatedNode` started this process. */
export function assertIsolated() {
  const addresses = Object.values(os.networkInterfaces()).flat();
  if (!process.env.ISOLATED_AGENTS || addresses.some(({ internal }) => !internal))
    throw new Failure('The real agents start only in isolation. Run: npm test -- agents');
}
