import fs from 'node:fs';
import path from 'node:path';
import { createDrafts } from '../../features/canvas/drafts';
import { expireCanvas, generate, recover, sealCanvas } from '../../features/canvas/lifecycle';
import { resolveItem, sealPlan } from '../../features/canvas/sealing';
import { replanDraft, startCanvas } from '../../features/canvas/start';
import { Refusal } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import type { Decision } from '../../ledger/records/decision';
import { decode, plural } from '../../ledger/text/lines';
import { type CommandSpec, integer, PROJECT_DIR_OPTION, writableLedgerIn } from '../support/command';
import { report } from '../support/output';

const MAX_INPUT_BYTES = 1024 * 1024;

/** `-` is stdin. Reading stops just past the limit, so that an endless input is refused too. */
async function readInput(file: string): Promise<string> {
  if (file === '-' && process.stdin.isTTY) throw new Refusal('usage', 'Nothing is piped in. Name a file.');
  if (file !== '-' && !fs.existsSync(file)) throw new Refusal('not-found', `There is no file ${path.resolve(file)}.`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === '-' ? process.stdin : fs.createReadStream(file)) {
    chunks.push(chunk as Buffer);
    if ((size += (chunk as Buffer).length) > MAX_INPUT_BYTES)
      throw new Refusal('unreadable', 'The input is over 1 MiB. Shorten it.');
  }
  return decode(Buffer.concat(chunks), file === '-' ? 'stdin' : path.resolve(file));
}

const TICKET = ['<ticket>', 'its id, slug, stem or file name'] as const;
const DECISION = ['<decision>', "the canvas's decision id"] as const;

export const helmCanvas: CommandSpec = {
  summary: 'Plan on a canvas: propose, take the answer, and turn it into sealed tickets',
  examples: ['ct2 helm-canvas generate --spec plan.json', 'ct2 helm-canvas start "Export a month of orders as CSV"'],
  exits: { 'no-ledger': 2, conflict: 1, gate: 1 },
  define(parent) {
    const subcommand = (name: string, summary: string) =>
      parent
        .command(name)
        .description(summary)
        .option(...PROJECT_DIR_OPTION);
    const reportOpened = (ledger: Ledger, { decision, page }: { decision: Decision; page: string }) =>
      report(parent.opts(), { decision: decision.id, canvas: page }, [
        decision.id,
        ledger.absolute(page),
        'Open that page in a browser, or run "CT2: Open Helm Canvas".',
      ]);

    subcommand('generate', 'open a canvas from a JSON spec')
      .requiredOption('--spec <file>', 'the spec, or - for stdin')
      .action(async ({ spec, projectDir }) => {
        const ledger = writableLedgerIn(projectDir);
        reportOpened(ledger, await generate(ledger, await readInput(spec)));
      });

    subcommand('start', 'open a canvas from a sentence, or from a draft')
      .argument('[sentence...]', 'what should change')
      .option('--ticket <draft>', 'plan this draft again instead')
      .action(async (words, { ticket, projectDir }) => {
        const ledger = writableLedgerIn(projectDir);
        reportOpened(ledger, await (ticket ? replanDraft(ledger, ticket) : startCanvas(ledger, words.join(' '))));
      });

    subcommand('recover', "record the answer in a page's token")
      .argument('[token]', 'by default, stdin')
      .option('--file <file>', 'a file that holds the token')
      .action(async (token, { file, projectDir }) => {
        const ledger = writableLedgerIn(projectDir);
        const { id, fields } = await recover(
          ledger,
          file === undefined && token !== undefined ? token : await readInput(file ?? '-'),
        );
        const open = fields.open_items as string[];
        report(parent.opts(), fields, [
          `${id} is answered, with ${plural(open.length, 'open item')}.`,
          ...open.map((item, index) => `  ${index + 1}. ${item}`),
        ]);
      });

    subcommand('drafts', 'write a draft for each ticket of an answered canvas')
      .argument(...DECISION)
      .action(async (id, { projectDir }) => {
        const { drafts, archived } = await createDrafts(writableLedgerIn(projectDir), id);
        const lineFor = (name: string) =>
          archived[name] ? `Rewrote ${name}. Its old text is in ${archived[name]}` : `Created ${name}`;
        report(parent.opts(), { drafts, archived }, drafts.map(lineFor));
      });

    subcommand('settle', 'resolve an open item with a note, or waive it')
      .argument(...DECISION)
      .argument('<item>', 'its number, from 1', integer)
      .option('--note <text>', 'how it was resolved')
      .action(async (id, item, { note, projectDir }) => {
        await resolveItem(writableLedgerIn(projectDir), id, item - 1, note);
        report(parent.opts(), { item, note }, `Item ${item} is ${note ? 'resolved' : 'waived'}.`);
      });

    subcommand('finish', 'seal its drafts and file the canvas, once no item is open')
      .argument(...DECISION)
      .action(async (id, { projectDir }) => {
        const { tickets, pages } = await sealPlan(writableLedgerIn(projectDir), id);
        report(parent.opts(), { tickets, pages }, [...tickets.map((name) => `Sealed ${name}`), ...pages]);
      });

    subcommand('seal', "file a sealed ticket's answered canvases as its plan evidence")
      .argument(...TICKET)
      .action(async (ticket, { projectDir }) => {
        const pages = await sealCanvas(writableLedgerIn(projectDir), ticket);
        report(parent.opts(), { pages }, pages);
      });

    subcommand('expire', "retire a ticket's open and answered canvases")
      .argument(...TICKET)
      .action(async (ticket, { projectDir }) => {
        const expired = await expireCanvas(writableLedgerIn(projectDir), ticket);
        report(parent.opts(), { expired }, `Expired ${plural(expired, 'canvas', 'canvases')}.`);
      });
  },
};
