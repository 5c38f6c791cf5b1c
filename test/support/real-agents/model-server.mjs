/** A model that follows a script, behind the streaming APIs of both vendors. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text as readAll } from 'node:stream/consumers';

/** What each reply is said to have used. `cached` is a part of `input`. */
export const TOKENS = { input: 1000, cached: 400, output: 50 };

const ERRORS = {
  401: { type: 'authentication_error', message: 'This key is not known.' },
  429: { type: 'rate_limit_error', message: 'Slow down.' },
  400: { type: 'invalid_request_error', message: 'The script has no more turns.' },
};

function* anthropicEvents({ say, tool, input }, { model }) {
  const usage = { input_tokens: TOKENS.input - TOKENS.cached, cache_read_input_tokens: TOKENS.cached };
  const [block, delta] = tool
    ? [
        { type: 'tool_use', id: `toolu_${randomUUID()}`, name: tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: say },
      ];
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [] };
  yield { type: 'message_start', message: { ...message, usage: { ...usage, output_tokens: 1 } } };
  yield { type: 'content_block_start', index: 0, content_block: block };
  yield { type: 'content_block_delta', index: 0, delta };
  yield { type: 'content_block_stop', index: 0 };
  const stop_reason = tool ? 'tool_use' : 'end_turn';
  yield { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: TOKENS.output } };
  yield { type: 'message_stop' };
}

function* openAiEvents({ say, tool, input }) {
  const item = tool
    ? { type: 'custom_tool_call', call_id: `call_${randomUUID()}`, name: tool, input }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: say }] };
  const usage = {
    input_tokens: TOKENS.input,
    input_tokens_details: { cached_tokens: TOKENS.cached },
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  yield { type: 'response.output_item.done', item };
  yield { type: 'response.completed', response: { id: `resp_${randomUUID()}`, usage } };
}

const APIS = { '/v1/messages': anthropicEvents, '/v1/responses': openAiEvents };

/**
 * Each request takes the next turn: `{say}`, `{tool, input}`, or `{status}`, which then answers all later ones too.
 * `requests` keeps their bodies.
 */
export async function startModelServer() {
  const [turns, requests] = [[], []];
  const server = http.createServer(async (request, response) => {
    const [body, eventsOf] = [await readAll(request), APIS[request.url.split('?')[0]]];
    if (request.method !== 'POST' || !eventsOf) return response.writeHead(404).end();
    requests.push(JSON.parse(body));
    const turn = turns[0]?.status ? turns[0] : (turns.shift() ?? { status: 400 });
    if (turn.status) {
      response.writeHead(turn.status, { 'content-type': 'application/json', ...turn.headers });
      return response.end(JSON.stringify({ type: 'error', error: ERRORS[turn.status] }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsOf(turn, requests.at(-1)))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    turns,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
