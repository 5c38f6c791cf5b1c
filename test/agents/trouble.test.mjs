import { describe, expect, test } from 'vitest';
import { VERSIONS } from '../../scripts/programs/agents.mjs';
import { rig } from '../support/real-agents/rig.mjs';
import { VENDORS } from '../support/real-agents/vendors.mjs';

describe.each(Object.values(VENDORS))('$name in trouble', (vendor) => {
  /** Forge has to stop within seconds, where an agent left alone retries for minutes. */
  async function stoppedBy(turns, options) {
    const run = await rig(vendor, 'backlog', { settings: { timeout_min: 0.4 }, ...options });
    const { code, stderr } = await run.ct2('forge --once', ...turns);
    expect(code).not.toBe(0);
    expect(run.scratch.stateOf()).toBe('in-progress');
    return { ...run, stderr };
  }

  test('a 401 is "signed out"', async () => {
    const { stderr, model } = await stoppedBy([{ status: 401 }]);
    expect(stderr).toContain(`is signed out. Run "${vendor.signIn}".`);
    expect(model.requests.length).toBeLessThanOrEqual(3);
  });

  test.each([
    ['with no advice', {}],
    ['that asks for a long wait', { 'retry-after': '45' }],
  ])('a 429 %s is "rate-limited"', async (_, headers) => {
    expect((await stoppedBy([{ status: 429, headers }])).stderr).toContain('is rate-limited.');
  });

  test('prose gets one re-ask, and then an error', async () => {
    const { stderr, transcripts, model } = await stoppedBy(Array(10).fill({ say: 'I would add a retry.' }));
    expect(stderr).toContain('gave no valid answer to the plan step. It holds no JSON object.');
    expect(transcripts()).toHaveLength(2);
    expect(JSON.stringify(model.requests.at(-1))).toContain('Your last answer could not be used.');
  });

  test('doctor tells signed out from usable, without calling the model', async () => {
    const { scratch, model, home } = await rig(vendor, undefined, { keys: {} });
    if (vendor.name === 'codex') home.remove('.codex/config.toml');
    const diagnose = async (keys) => {
      const { json } = await scratch.withEnv({ ...scratch.env, ...keys }).start('doctor', '--json');
      return { ready: json.ready, ...json.tools.find(({ name }) => name === vendor.name) };
    };
    const version = VERSIONS[vendor.name];

    const signedOut = { ready: false, usable: false, detail: `${version}, signed out`, fix: vendor.signIn };
    expect(await diagnose({})).toMatchObject(signedOut);
    expect(await diagnose(vendor.keys)).toMatchObject({ ready: true, usable: true, detail: version });
    expect(model.requests).toEqual([]);
  });
});

test('doctor does not call Codex signed out when it has another model provider', async () => {
  const run = await rig(VENDORS.codex, undefined, { keys: {} });
  const { tools } = (await run.ct2('doctor --json')).json;
  expect(tools.find(({ name }) => name === 'codex')).toMatchObject({
    name: 'codex',
    usable: true,
    detail: expect.stringContaining('not checked'),
  });
});
