import { StringDecoder } from 'node:string_decoder';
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

const MAX_LINE_LENGTH = 4 * 1024 * 1024;

/** Takes a stream's chunks, and then nothing for its end. */
export function byLine(onLine: (line: string) => void) {
  const decoder = new StringDecoder();
  let rest = '';
  return (chunk?: Buffer) => {
    const lines = (rest + (chunk ? decoder.write(chunk) : decoder.end())).split('\n');
    rest = chunk && lines.at(-1)!.length < MAX_LINE_LENGTH ? lines.pop()! : '';
    lines.filter((line) => line !== '').forEach(onLine);
  };
}
