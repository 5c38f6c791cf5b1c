// A custom agent that follows a script: a JSON file of turns by "role/step", "step/ticket" or step. The last turn repeats.
// A turn may `write` files, `touch` the ticket's, run `sh`, `print`, `answer`, `passAll` criteria, `answerThreads`, `wait` for a file, and `exit`. Each call is logged beside the script.
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const [script] = process.argv.slice(2);
const { CT2_ROLE: role, CT2_STEP: step, CT2_TICKET: ticket } = process.env;
const log = path.join(path.dirname(script), 'agent-calls');
const steps = JSON.parse(fs.readFileSync(script, 'utf8'));
const key = [`${role}/${step}`, `${step}/${ticket}`, step].find((each) => steps[each]);
const earlier = fs.existsSync(log) ? fs.readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : [];
const turns = [steps[key]].flat();
const turn = turns[Math.min(earlier.filter((call) => call.key === key).length, turns.length - 1)];
const prompt = fs.readFileSync(0, 'utf8');
fs.appendFileSync(
  log,
  `${JSON.stringify({ key, role, step, ticket, cwd: process.cwd(), pid: process.pid, prompt })}\n`,
);

// Whatever a test is about, the prompt has to explain every field of the answer.
JSON.parse(prompt.match(/^\{"type":"object".*/gm).at(-1), (name, value) => {
  const unexplained = name === 'properties' && Object.keys(value).find((field) => !value[field].description);
  if (unexplained) throw new Error(`The prompt does not explain "${unexplained}".`);
  return value;
});

for (const [file, text] of Object.entries(turn.write ?? {})) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}
for (const file of turn.touch ? /^Touched files: (.*)/m.exec(prompt)[1].split(', ') : []) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (!fs.existsSync(file)) fs.writeFileSync(file, `// ${file}\n`);
}
if (turn.passAll) turn.answer.grades = [...prompt.matchAll(/^- AC(\d+):/gm)].map(([, ac]) => ({ ac: +ac, pass: true }));
if (turn.answerThreads) {
  const threads = [...prompt.matchAll(/^Thread (\d+)/gm)];
  turn.answer = { answers: threads.map(([, thread]) => ({ thread, fixed: true, reply: turn.answerThreads })) };
}
if (turn.sh) execSync(turn.sh, { stdio: 'inherit' });
if (turn.print) console.log(turn.print);
const timer = setInterval(() => {
  if (turn.wait && !fs.existsSync(path.resolve(path.dirname(script), turn.wait))) return;
  clearInterval(timer);
  if (turn.answer) console.log(JSON.stringify(turn.answer, null, 2));
  process.exitCode = turn.exit ?? 0;
}, 5);
