// An ACP agent that behaves, or misbehaves, in the way that its argument names. It plans properly whatever that is.
const fs = require('node:fs');
const readline = require('node:readline');

const [manner, ...commands] = process.argv.slice(2);
const send = (message) => fs.writeSync(1, `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const update = (update) => send({ method: 'session/update', params: { sessionId: 's', update } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const replies = new Map();

function askToRun(command) {
  const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
  const [id, toolCall] = [`ask-${replies.size}`, { toolCallId: command, kind: 'execute', title: command }];
  send({ id, method: 'session/request_permission', params: { sessionId: 's', toolCall, options } });
  return new Promise((resolve) => replies.set(id, resolve));
}

const forever = (action) => {
  for (;;) {
    try {
      action();
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
};

const BUILDS = {
  async asks() {
    for (const command of commands) say(`${command}: ${(await askToRun(command)).outcome.optionId}\n`);
  },
  secret: () => ['The key is ghp_0123456789', 'abcdefghijklmnop and no more.\n'].forEach(say),
  garbage: () => forever(() => fs.writeSync(1, '{"not": json\n')),
  invalid: () => forever(() => update({ sessionUpdate: 'tool_call', title: 7 })),
  endless: () => forever(() => say('More and more. '.repeat(1000))),
  dies: () =>
    askToRun(
      'npx tsc',
      setTimeout(() => process.exit(9), 1500),
    ),
  spends: () =>
    new Promise(() =>
      update({ sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount: 5, currency: 'USD' } }),
    ),
};

async function prompt() {
  if (process.env.CT2_STEP === 'plan') say('{"plan": "Add it."}');
  else {
    fs.writeFileSync('src/retry.js', 'retry\n');
    await BUILDS[manner]();
    say('{"summary": "It retries.", "met": [1, 2]}');
  }
  return { stopReason: 'end_turn' };
}

const METHODS = {
  initialize: () => ({ protocolVersion: 1 }),
  'session/new': () => ({ sessionId: 's' }),
  'session/prompt': prompt,
};

readline.createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, result } = JSON.parse(line);
  if (manner === 'silent') fs.writeFileSync(commands[0], '');
  else if (!method) replies.get(id)?.(result);
  else if (METHODS[method]) send({ id, result: await METHODS[method]() });
});
