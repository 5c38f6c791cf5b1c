import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createServer } from './server';

/** Serves until the client hangs up or `stop` is signalled. Closing cancels the calls under way, and so their checks. */
export async function serve(folder: string | undefined, stop: AbortSignal): Promise<void> {
  const server = createServer(folder);
  const closed = new Promise<void>((resolve) => (server.onclose = resolve));
  const close = () => void server.close();
  stop.addEventListener('abort', close);
  process.stdin.once('end', close);
  await server.connect(new StdioServerTransport());
  await closed;
  process.stdin.destroy();
}
