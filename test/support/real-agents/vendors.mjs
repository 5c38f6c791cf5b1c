/** How each agent is pointed at the scripted model, how that model calls its tools, and what it sends back. */
import fs from 'node:fs';
import path from 'node:path';

const KEY = 'a-dummy-key';

const claude = {
  name: 'claude',
  lens: 'cc',
  signIn: 'claude auth login',
  keys: { ANTHROPIC_API_KEY: KEY },
  connect: (url) => ({
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
  }),

  write: (file_path, line) => ({ tool: 'Write', input: { file_path, content: `${line}\n` } }),
  read: (file_path) => ({ tool: 'Read', input: { file_path } }),
  search: (pattern, folder) => ({ tool: 'Grep', input: { pattern, path: folder, output_mode: 'content' } }),
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  answer: (input) => ({ tool: 'StructuredOutput', input }),

  schemaIn: ({ tools }) => tools.find(({ name }) => name === 'StructuredOutput').input_schema,
  resultsIn: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .flatMap((block) => (block.type === 'tool_result' ? [block.content] : [])),
};

const script = (tool, input) => ({ tool: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}))` });
const shell = (cmd) => script('exec_command', { cmd });

const codex = {
  name: 'codex',
  lens: 'cx',
  signIn: 'codex login',
  keys: { CODEX_API_KEY: KEY },
  connect(url, home) {
    const settings = `
      model_provider = "scripted"
      check_for_update_on_startup = false
      [model_providers.scripted]
      name = "scripted"
      base_url = "${url}/v1"
      env_key = "CODEX_API_KEY"
      [analytics]
      enabled = false
      [feedback]
      enabled = false
      [features]
      apps = false
      plugins = false
    `;
    fs.mkdirSync(path.join(home, '.codex'));
    fs.writeFileSync(path.join(home, '.codex/config.toml'), settings);
    return {};
  },

  write: (file, line) => script('apply_patch', `*** Begin Patch\n*** Add File: ${file}\n+${line}\n*** End Patch`),
  read: (file) => shell(`cat '${file}'`),
  search: (pattern, folder) => shell(`grep -r '${pattern}' '${folder}'`),
  shell,
  answer: (answer) => ({ say: JSON.stringify(answer) }),

  schemaIn: ({ text }) => text?.format?.schema,
  resultsIn: ({ input }) => input.flatMap((item) => (item.type === 'custom_tool_call_output' ? [item.output] : [])),
};

export const VENDORS = { claude, codex };

const gemini = {
  name: 'gemini',
  signIn: 'gemini',
  keys: { GEMINI_API_KEY: KEY },
  settings: { model: 'gemini-2.5-pro' },
  connect(url, home) {
    const general = { enableAutoUpdate: false, enableAutoUpdateNotification: false };
    fs.mkdirSync(path.join(home, '.gemini'));
    fs.writeFileSync(
      path.join(home, '.gemini/settings.json'),
      JSON.stringify({ privacy: { usageStatisticsEnabled: false }, general }),
    );
    return { GOOGLE_GEMINI_BASE_URL: url };
  },
  write: (file_path, line) => ({ tool: 'write_file', input: { file_path, content: `${line}\n` } }),
  read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  answer: codex.answer,
};

const opencode = {
  name: 'opencode',
  keys: {},
  connect(url) {
    const models = { m: { limit: { context: 100_000, output: 4000 }, cost: { input: 3, output: 15 } } };
    const mock = { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1`, apiKey: KEY }, models };
    const off = ['MODELS_FETCH', 'AUTOUPDATE', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'].map((name) => [
      `OPENCODE_DISABLE_${name}`,
      '1',
    ]);
    const settings = { model: 'mock/m', enabled_providers: ['mock'], provider: { mock } };
    return {
      ...Object.fromEntries(off),
      npm_config_offline: 'true',
      OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
    };
  },
  write: (filePath, line) => ({ tool: 'write', input: { filePath, content: `${line}\n` } }),
  read: (filePath) => ({ tool: 'read', input: { filePath } }),
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  answer: codex.answer,
};

export const ACP_VENDORS = { gemini, opencode };
