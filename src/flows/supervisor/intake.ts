/** What a run works from: the sources that it reads, and the PRD, milestone or design that it writes or repairs. */
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import brief from '../../../spec/steps/document.md';
import { replaceFile } from '../../ledger/store/disk';
import { Body, meaningfulText } from '../../ledger/text/body';
import { splitLines } from '../../ledger/text/lines';
import { prompt, quoted } from '../../runtime/prompt';
import { rename } from '../../system/files';
import { placeholdersIn } from './placeholders';
import type { DocumentMode } from './profile';
import { Stop, type SupervisedRun } from './run';

const USUAL_SOURCES = ['VISION.md', 'README.md', 'docs/README.md'];
/** The agent is in the project, and can read the rest if it needs that. */
const SHOWN_CHARACTERS = 1200;

const HEADINGS: Record<DocumentMode, string[]> = {
  prd: ['Problem', 'Requirements', 'Out of scope', 'Acceptance'],
  milestone: ['Outcome', 'Scope', 'Order', 'Exit criteria'],
  design: ['Problem', 'Design', 'Alternatives', 'Proof'],
};

const Document = z.object({ text: z.string() });

const unresolved = (text: string): string[] =>
  placeholdersIn(text).map(({ line, what }) => `Line ${line} has ${what}.`);

function documentFaults(mode: DocumentMode, text: string): string[] {
  const body = new Body(splitLines(text));
  return [
    ...HEADINGS[mode].flatMap((title) =>
      meaningfulText(body.section(title)) === '' ? `"## ${title}" is missing or empty.` : [],
    ),
    ...unresolved(text),
  ];
}

/** A person's PRD may have any shape, and boxes for its criteria. It is weak if it leaves something open, or lists nothing to meet. */
function weaknessesOf(text: string): string[] {
  const hasList = /^\s*([-*+]|\d+[.)])\s+\S|^#+ .*(requirement|acceptance|criteria)/im.test(text);
  return [...unresolved(text.replace(/\[ \]/g, '[x]')), ...(hasList ? [] : ['It lists no requirement.'])];
}

/** The project's standing sources, for a prompt. Each is recorded as read. */
export function background({ ledger, log, settings }: SupervisedRun): string[] {
  return (settings.sources ?? USUAL_SOURCES).flatMap((file) => {
    const text = ledger.readIfAble(file);
    if (text !== undefined && !log.get('source', file)) log.set('source', file, { note: 'Read as background.' });
    if (!text || text.length <= SHOWN_CHARACTERS) return quoted(file, text);
    const start = text.slice(0, SHOWN_CHARACTERS).replace(/\n[^\n]*$/, '');
    return quoted(`The start of ${file}. Read the rest if it bears on the work`, start);
  });
}

function namedSource({ ledger, log, profile: { source } }: SupervisedRun): string | undefined {
  const text = source && ledger.read(source);
  if (source && text === undefined) throw new Stop('authority', `${source} has gone. Put it back, then resume.`);
  if (source) log.set('source', source, { isActive: true, note: 'Active: named as the target.' });
  return text;
}

async function compose(
  run: SupervisedRun,
  mode: DocumentMode,
  draft: string | undefined,
  faults: string[],
): Promise<string> {
  const asked = `A ${mode === 'prd' ? 'product requirements document' : `${mode} document`}. Required headings: ${HEADINGS[mode].join(', ')}.`;
  const { text } = await run.ask(`document:${mode}`, {
    name: 'document',
    prompt: prompt(
      brief,
      asked,
      quoted(draft === undefined ? 'The request' : 'The draft', draft || run.profile.target),
      quoted('Its faults', faults.join('\n')),
      background(run),
    ),
    answer: Document,
    faultsOf: ({ text }) => documentFaults(mode, text),
  });
  return `${text.trim()}\n`;
}

/** The text that packets are made from. The user's own file is never changed: a repaired PRD lies with the run. */
export function ensurePrd(run: SupervisedRun): Promise<string> {
  return run.log.once('prd', async () => {
    const given = namedSource(run);
    const faults = given === undefined ? [] : weaknessesOf(given);
    const isSound = given !== undefined && faults.length === 0;
    const text = isSound ? given : await compose(run, 'prd', given, faults);
    const file = `${run.log.folder}/prd.md`;
    if (!isSound) {
      replaceFile(run.ledger, file, text);
      run.log.set('source', file, {
        isActive: true,
        note: given === undefined ? 'Active: written from the request.' : `Active: repaired. ${faults.join(' ')}`,
      });
    }
    run.receipt('source', {
      lane: 'source',
      ok: true,
      claim: 'The PRD leaves nothing open.',
      detail: isSound ? run.profile.source : file,
    });
    return text;
  });
}

/** Writes the document of a document mode into the project. */
export function writeDocument(run: SupervisedRun, mode: DocumentMode, file: string): Promise<string> {
  return run.log.once('written', async () => {
    const text = await compose(run, mode, namedSource(run), []);
    const target = run.ledger.absolute(file);
    if (fs.existsSync(target) && run.ledger.read(file) !== text)
      throw new Stop('authority', `${file} has appeared meanwhile. Move it away, then resume.`);
    // Staged beside it, so that a kill leaves no half of a document.
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(`${target}.part`, text);
    rename(`${target}.part`, target);
    run.log.set('source', file, { isActive: true, note: `Active: the ${mode} that this run wrote.` });
    run.receipt('source', {
      lane: 'source',
      ok: documentFaults(mode, run.ledger.read(file) ?? '').length === 0,
      claim: `${file} has every section, and no placeholder.`,
    });
    return text;
  });
}
