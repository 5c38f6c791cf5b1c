import { stripVTControlCharacters } from 'node:util';

// eslint-disable-next-line no-control-regex
const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Drops every code that could steer a terminal or reorder what it shows. Tabs and line breaks stay. */
export const plainText = (text: string): string =>
  stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(CONTROL, '');

export const oneLine = (text: string): string =>
  plainText(text)
    .split(/[\n\u2028\u2029]/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
