/** A proof for people: in a terminal, on a pull request, and in a job's summary. */

import { describeTests } from '../../core/verify/run-wording';
import { describeDoubt } from '../../core/verify/trials/doubts';
import { oneLine } from '../../system/terminal-text';
import type { Predicate } from './statement';
import type { Verification } from './verify';

const MEANINGS: Record<Predicate['level'], string> = {
  proven: 'Proven: its checks pass with the change, and at least one fails without it.',
  checked: 'Checked: its checks pass, but they have not been shown to need this change, or a doubt stands.',
  reviewed: 'No check is bound, so it rests on its reviews alone.',
  unverified: 'Unverified: a check fails, or could not be run.',
};

type Findings = Pick<Verification, 'level' | 'trials' | 'doubts'>;

function rowsOf({ criteria }: Predicate, { trials }: Findings) {
  const said = (runs: Predicate['trials']['with_change'], number: number) =>
    runs
      .filter(({ criterion }) => criterion === number)
      .map(({ passed, tests }) => `${passed ? 'passes' : 'fails'}${tests ? ` (${describeTests(tests)})` : ''}`)
      .join(', ') || 'not run';
  return criteria.map(({ text, commands }, at) => ({
    text,
    commands,
    withChange: said(trials.with_change, at + 1),
    without: said(trials.without_change, at + 1),
  }));
}

const claimsOf = ({ level, reviews, doubts }: Predicate): string[] => [
  `Its level was ${level}.`,
  ...reviews.map(
    ({ of, verdict, by }) =>
      `The ${of} review${by ? `, by ${by},` : ''} ${verdict === 'approved' ? 'approved it' : 'did not approve it'}.`,
  ),
  ...doubts.flatMap(({ code, accepted_by, reason = '' }) =>
    accepted_by.length > 0 ? `${code} was accepted by ${accepted_by.join(' and ')}. ${reason}`.trim() : [],
  ),
];

/** These decide a trial as much as its checks do. */
const settingsOf = ({ shell, setup, gates }: Verification['settings']): string[] => [
  ...(shell ? [`Shell: ${shell}`] : []),
  ...(setup ? [`Set-up: ${setup}`] : []),
  ...gates.map(({ name, command }) => `Gate ${name}: ${command}`),
];

const CLAIMS = 'The record also claims this, which cannot be checked here:';

export const asLines = (predicate: Predicate, found: Findings): string[] => [
  ...rowsOf(predicate, found).flatMap(({ text, commands, withChange, without }, at) => [
    `${at + 1}. ${oneLine(text)}`,
    `   ${commands.length > 0 ? `With the change: ${withChange}. Without it: ${without}.` : 'It has no check.'}`,
  ]),
  ...found.doubts.map((doubt) => `Doubt: ${describeDoubt(doubt)}`),
  '',
  CLAIMS,
  ...claimsOf(predicate).map((claim) => `  ${oneLine(claim)}`),
  '',
  MEANINGS[found.level],
];

/** As entities, a text can be no markup, mention, link or closing keyword. */
export const asMarkdownText = (text: string): string =>
  oneLine(text)
    .replace(/[&<>|\\`*_~[\]$]/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(/(?<!&)#|@|:(?=\/\/)/g, (sign) => `&#${sign.charCodeAt(0)};&#8203;`);

/** With `found`, what a verification found comes first, and the record's own word is set apart. */
export function asMarkdown(predicate: Predicate, found?: Findings & Pick<Verification, 'settings'>): string {
  const findings = found ?? predicate;
  const rows = rowsOf(predicate, findings).map(({ text, commands, withChange, without }) => {
    const checks = commands.map((command) => `<code>${asMarkdownText(command)}</code>`).join('<br>');
    return `| ${[asMarkdownText(text), ...(checks ? [checks, withChange, without] : ['none', '', ''])].join(' | ')} |`;
  });
  const list = (items: string[]) => items.map((item) => `- ${asMarkdownText(item)}`).join('\n');
  return [
    '## Proof',
    MEANINGS[findings.level],
    ['| Criterion | Check | With the change | Without it |', '| --- | --- | --- | --- |', ...rows].join('\n'),
    found && list(settingsOf(found.settings)),
    list(findings.doubts.map((doubt) => `Doubt: ${describeDoubt(doubt)}`)),
    found && CLAIMS,
    list(claimsOf(predicate).slice(found ? 0 : 1)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
