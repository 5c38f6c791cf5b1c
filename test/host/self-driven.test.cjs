const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const vscode = require('vscode');
const { eventually, extension } = require('./support.cjs');

describe('self-driven agents', () => {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'ct2-agent-'));
  const terminals = vscode.workspace.getConfiguration('terminal.integrated.env');
  const setVariables = (value) =>
    terminals.update(process.platform === 'darwin' ? 'osx' : 'linux', value, vscode.ConfigurationTarget.Global);
  before(() => extension.activate());
  after(async () => {
    await setVariables(undefined);
    fs.rmSync(scratch, { recursive: true });
  });

  it('open in a terminal that they can read from, in their role', async () => {
    const [program, seen] = [path.join(scratch, 'agent'), path.join(scratch, 'seen')];
    fs.writeFileSync(program, `#!/bin/sh\ntest -t 0 && echo "$CT2_ROLE $1" > '${seen}'\n`, { mode: 0o755 });
    await setVariables({ CT2_CLAUDE_CMD: program });
    await vscode.commands.executeCommand('ct2.openRole', { role: 'forge', use: 'claude' });
    await eventually(() => assert.equal(fs.readFileSync(seen, 'utf8'), 'forge --mcp-config\n'));
  });
});
