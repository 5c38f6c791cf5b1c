// Adds to the demo's history, through the real CLI, one of every other record that a ledger holds.
import { CLOSING_STEPS, proposal, scriptAgents, touches } from '../../test/support/agent-script.mjs';
import { canvasSpec } from '../../test/support/canvas-spec.mjs';

export function playHistory(project) {
  project.write('src/settle.js', `// Small debts come next.\n${project.read('src/settle.js')}`);
  project.ct2('put-back', '006');
  project.git('switch', 'main');
  runAuto(project);
  planOnCanvas(project);
  correspond(project);
  project.ct2('drop', '009', '--reason', 'Nobody travels with children this year.');
  project.ct2('goal', 'start', 'Settle a trip', '--slug', 'trip', '--outcome-check', 'test -e src/money.js');
  project.ct2('pickup', '--ticket', '007');
  project.ct2('git-start', '007');
  project.ct2('evidence', 'command', '--ticket=007', '--summary=Tried by hand', '--command=true', '--exit-code=0');
}

function runAuto(project) {
  const config = '.ct2/config/harness.yaml';
  project.write('prd.md', '# Exports\n\n## Requirements\n\n- Orders can be exported.\n');
  project.commit('Ask for exports');
  project.write(config, `${project.read(config)}gates:\n  money: test -e src/money.js\n`);
  const withoutAgents = project.read(config);
  const split = { answer: { packets: [{ ...proposal('export'), kind: 'task' }] } };
  scriptAgents(project.folder, { split, build: touches, ...CLOSING_STEPS });
  project.ct2('auto', 'full', 'prd.md');
  project.write(config, `${withoutAgents}agents:\n  forge: {command: [my-agent, --quiet], timeout_min: 20}\n`);
}

function planOnCanvas(project) {
  const generate = (ticket) => {
    project.write('../spec.json', JSON.stringify({ ...canvasSpec(), ticket }));
    return JSON.parse(project.ct2('helm-canvas', 'generate', '--spec', '../spec.json', '--json')).decision;
  };
  const decision = generate('010-decimal-comma');
  const { nonce } = JSON.parse(project.read(`.ct2/decisions/pending/${decision}.json`));
  const token = { decision, nonce, answer: { interpretation: 'confirmed' } };
  project.ct2('helm-canvas', 'recover', JSON.stringify(token));
  project.ct2('seal', '010');
  project.ct2('helm-canvas', 'seal', '010');
  generate('011-recurring-expenses');
}

function correspond(project) {
  const ask = (question) =>
    project.ct2('decision', 'ask', '--role=ct2-forge', `--question=${question}`, '--option=yes', '--option=no').trim();
  project.ct2('decision', 'answer', ask('Round to 5 cents in Zürich?'), '--choice=no');
  project.ct2('decision', 'expire', ask('Keep receipts?'));
  ask('Allow negative amounts?');

  const send = (subject) => project.ct2('inbox', 'send', 'ct2-forge', `--subject=${subject}`, '--body=연결 🎉').trim();
  const message = send('Mind the cents').split(/[/\\]/).at(-1);
  project.ct2('inbox', 'claim', 'ct2-forge', message);
  project.ct2('inbox', 'ack', 'ct2-forge', message);
  send('Mind the quotes');

  project.ct2('lesson', 'add', '--ticket=004', '--category=flaky-test', '--rule=Quote a comma.', '--path=src/*');
}
