/** A model that follows a script, behind the streaming APIs that the agents use. */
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

function* geminiEvents({ say, tool, input }) {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text: say }];
  const usageMetadata = {
    promptTokenCount: TOKENS.input,
    candidatesTokenCount: TOKENS.output,
    totalTokenCount: TOKENS.input + TOKENS.output,
  };
  yield { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata };
}

function* chatEvents({ say, tool, input }) {
  const call = {
    index: 0,
    id: `call_${randomUUID()}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  yield {
    choices: [{ index: 0, delta: { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: say }) } }],
  };
  const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output };
  yield { choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }], usage };
}

const APIS = { '/v1/messages': anthropicEvents, '/v1/responses': openAiEvents, '/v1/chat/completions': chatEvents };
const apiAt = (url) => (url.includes(':streamGenerateContent') ? geminiEvents : APIS[url.split('?')[0]]);

/**
 * Each request takes the next turn: `{say}`, `{tool, input}`, or `{status}`, which then answers all later ones too.
 * A turn's `before` is awaited first. `requests` keeps their bodies.
 */
export async function startModelServer() {
  const [turns, requests] = [[], []];
  const server = http.createServer(async (request, response) => {
    const [body, eventsOf] = [await readAll(request), apiAt(request.url)];
    if (request.method !== 'POST' || !eventsOf) return response.writeHead(404).end();
    const asked = JSON.parse(body);
    // OpenCode asks for a title for its session, which takes no turn.
    const wantsTitle = eventsOf === chatEvents && !asked.tools;
    if (!wantsTitle) requests.push(asked);
    const turn = wantsTitle ? { say: 'A title' } : turns[0]?.status ? turns[0] : (turns.shift() ?? { status: 400 });
    await turn.before?.();
    if (turn.status) {
      response.writeHead(turn.status, { 'content-type': 'application/json', ...turn.headers });
      return response.end(JSON.stringify({ type: 'error', error: ERRORS[turn.status] }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsOf(turn, asked))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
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
