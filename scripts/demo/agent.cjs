// The demo's scripted agent. It is no AI: it plays back fixed edits and answers, slowly enough to be watched.
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

const { CT2_STEP: step, CT2_TICKET: ticket, CT2_ROLE: role } = process.env;
const prompt = fs.readFileSync(0, 'utf8');
const criteria = [...prompt.matchAll(/^- AC(\d+):/gm)].map(([, number]) => Number(number));
const PAUSE_MS = Number(process.argv[2]);

async function say(text) {
  console.log(text);
  await sleep(PAUSE_MS);
}

async function edit(file, change) {
  await say(`Editing ${file}`);
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  fs.writeFileSync(file, change(text));
}

const addTest = (title, body) => (text) =>
  text.includes(title) ? text : `${text}\ntest('${title}', () => {\n  ${body}\n});\n`;

const WEIGHTS = `/** Shares cents in proportion to each person's weight. The first person gets any cents left over. */
export function splitByWeight(cents, weights) {
  const total = Object.values(weights).reduce((sum, weight) => sum + weight, 0);
  const shares = Object.entries(weights).map(([person, weight]) => [person, Math.floor((cents * weight) / total)]);
  shares[0][1] += cents - shares.reduce((sum, [, share]) => sum + share, 0);
  return Object.fromEntries(shares);
}
`;
const TEST_HEAD = "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n";

const BUILDS = {
  async '004'() {
    await edit(
      'src/csv.js',
      (text) =>
        text.replace("line.split(',')", 'fieldsOf(line)') +
        (text.includes('fieldsOf')
          ? ''
          : `\n/** Splits at the commas outside quotes. */\nconst fieldsOf = (line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((field) => field.replace(/^"|"$/g, ''));\n`),
    );
    await edit(
      'test/csv.test.js',
      addTest('keeps a quoted comma', `assert.equal(readExpenses('"Bread, cheese",Ana,9.00,Ana Ben')[0].cents, 900);`),
    );
    return 'Split only at commas outside quotes.';
  },
  async '007'() {
    await edit('src/split.js', (text) =>
      text.includes('throw')
        ? text
        : text.replace('{\n', "{\n  if (people.length === 0) throw new Error('Nobody shares this expense');\n"),
    );
    await edit(
      'test/split.test.js',
      addTest('refuses an expense that nobody shares', 'assert.throws(() => split(100, []));'),
    );
    return 'Throw when there is nobody to share an expense.';
  },
  async '009'() {
    await edit('src/weights.js', () => WEIGHTS);
    if (!prompt.includes('Messages to you')) {
      await say('Taking a shortcut: this test asserts nothing about the new code.');
      await edit('test/weights.test.js', () => addTest('weights work', 'assert.ok(true);')(TEST_HEAD));
    } else {
      const test = addTest(
        'half the weight pays half',
        'assert.deepEqual(splitByWeight(900, { Ana: 1, Kim: 0.5 }), { Ana: 600, Kim: 300 });',
      );
      await edit('test/weights.test.js', () =>
        test(`${TEST_HEAD}import { splitByWeight } from '../src/weights.js';\n`),
      );
    }
    return 'Share an amount by weight.';
  },
};

async function answer() {
  await say('I am the scripted demo agent, and no AI.');
  if (step === 'review') {
    await say(`Reading the change for ${role === 'lens-cc' ? 'quality' : 'correctness'}.`);
    return {
      verdict: 'approved',
      summary: 'The scripted demo agent approves whatever has passed its checks.',
      grades: criteria.map((ac) => ({ ac, pass: true })),
      findings: [],
    };
  }
  if (!BUILDS[ticket])
    return {
      blocked:
        'The demo agent has a script only for tickets 004, 007 and 009. For others, run "CT2: Choose a Coding Agent".',
    };
  const blockers = [...prompt.matchAll(/^\[BLOCKING\] (.*)/gm)].map(([, title]) => `- ${title}: fix it, with a test.`);
  if (step === 'plan')
    return {
      plan: [
        'Change the touched files, and test the change.',
        ...(blockers.length > 0 ? ['## Rework Resolutions', ...blockers] : []),
      ].join('\n\n'),
    };
  if (prompt.includes('passes-without-change') && !prompt.includes('Messages to you'))
    return {
      blocked:
        'CT2 caught my shortcut: the test passes without my change too, so it proves nothing. Send me any message, and I will write a real one.',
    };
  return { summary: await BUILDS[ticket](), met: criteria };
}

answer().then((result) => console.log(JSON.stringify(result)));
