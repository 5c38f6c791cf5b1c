import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { CT2 } from '../../support/scratch-project.mjs';

/** The SDK's own client, on a real `ct2 mcp`. Anything on stdout that is not the protocol fails the test. */
export async function connect(
  project,
  role,
  { name = 'test-agent', args = ['mcp', ...(role ? ['--role', role] : [])] } = {},
) {
  const client = new Client({ name, version: '1' });
  const strays = [];
  client.onerror = (error) => strays.push(error.message);
  const options = { command: process.execPath, args: [CT2, ...args], cwd: project.dir, env: project.env };
  await client.connect(new StdioClientTransport(options));
  onTestFinished(async () => {
    await client.close();
    expect(strays).toEqual([]);
  });

  async function call(tool, args, isError) {
    const result = await client.callTool({ name: tool, arguments: args });
    expect(Boolean(result.isError), result.content[0].text).toBe(isError);
    return result.content[0].text;
  }
  return {
    client,
    call: async (tool, args) => JSON.parse(await call(tool, args, false)),
    refusal: (tool, args) => call(tool, args, true),
  };
}
