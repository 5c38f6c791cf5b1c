import type { LineEdit } from '../model/problem';
import type { BodyLine, Section } from '../text/body';

/** A checkbox in Acceptance Criteria. This is the one definition that every gate, card and lens uses. */
export interface Criterion {
  /** The n of `ACn`. */
  number: number;
  label: string;
  checked: boolean;
  line: number;
}

/** A box that people read as a criterion and the protocol does not: `* [ ]`, `1. [ ]`, `- [~]`, or one with no label. */
export interface StrayBox {
  label: string;
  checked: boolean;
  line: number;
}

export interface Binding {
  ac: number;
  command: string;
  line: number;
}

export const CRITERION = /^\s*-\s+\[([ xX])\]\s+(\S.*)$/s;
const ANY_BOX = /^\s*(?:(?:[-*+•–]|\d+[.)])\s*)?\[(.?)\](?![(:[])(.*)$/su;
const BINDING = /^-\s+AC(\d+):\s*`([^`]+)`$/;

export function readCriteria(section: Section | undefined): { criteria: Criterion[]; strayBoxes: StrayBox[] } {
  const criteria: Criterion[] = [];
  const strayBoxes: StrayBox[] = [];
  for (const { text, number: line, fenced } of section?.lines ?? []) {
    const standard = fenced ? null : CRITERION.exec(text);
    const box = standard ?? (fenced ? null : ANY_BOX.exec(text));
    if (!box) continue;
    const found = { label: box[2]!.trim(), checked: box[1]!.toLowerCase() === 'x', line };
    if (standard) criteria.push({ number: criteria.length + 1, ...found });
    else strayBoxes.push(found);
  }
  return { criteria, strayBoxes };
}

export function editToTick(lines: string[], { line }: Criterion, checked: boolean): LineEdit {
  return { line, remove: 1, insert: [lines[line - 1]!.replace(/(-\s+)\[[ xX]\]/, checked ? '$1[x]' : '$1[ ]')] };
}

/** The lines of Verification that have to be bindings. */
export const bindingLines = (section: Section | undefined): BodyLine[] =>
  (section?.lines ?? []).filter(({ raw }) => raw.trim() !== '' && !raw.trim().startsWith('<!--'));

/** The command may be empty, which the seal gate refuses. */
export function parseBinding({ raw, number, commented, fenced }: BodyLine): Binding | undefined {
  const match = commented || fenced ? null : BINDING.exec(raw.trim());
  return match ? { ac: Number(match[1]), command: match[2]!.trim(), line: number } : undefined;
}

export const readBindings = (section: Section | undefined): Binding[] =>
  bindingLines(section)
    .flatMap((line) => parseBinding(line) ?? [])
    .filter(({ command }) => command !== '');

export const renderBinding = (ac: number, command: string): string => `- AC${ac}: \`${command}\``;

/** Why a command cannot stand in a binding, if it cannot. */
export const unbindable = (command: string): string | undefined =>
  /^[^`\r\n]+$/.test(command.trim())
    ? undefined
    : 'A check is one line with no backtick. Put anything longer in a script.';
