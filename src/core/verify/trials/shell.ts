/** As much of a command line as the trials need to know. */
import path from 'node:path';

const ALWAYS_WELL = /^(true|:|echo|printf|exit 0)(\s|$)/;
/** At the end of a pipe, these hide how the command before them ended. */
const PASSES_ON = /^(tail|head|tee|cat|sort|uniq|wc|cut|tr|sed|less|more)(\s|$)/;
const CAN_END_EARLY = /(^|[\s;&|])(if|for|while|until|case|exec|trap|return|exit(?! 0\b)|set\s+-\w*[eo])\b/;

/** Quoted text and groups become a plain word, so that their operators are not taken for the command's own. */
function outline(command: string): string {
  let text = command
    .replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/g, 'X')
    .replace(/(^|\s)#.*/gm, '')
    .replace(/\d?>&\d|&>/g, '');
  for (let before = ''; before !== text;) {
    before = text;
    text = text.replace(/(\$?)\(([^()]*)\)|\{ ([^{}]*)\}/, (_, dollar: string, inner?: string, braced?: string) =>
      dollar || !outlineCannotFail(inner ?? braced!) ? (CAN_END_EARLY.test(braced ?? '') ? 'exit 1' : 'X') : 'true',
    );
  }
  return text.trim();
}

function outlineCannotFail(text: string): boolean {
  if (CAN_END_EARLY.test(text)) return false;
  if (/(?<!&)&$/.test(text.trim())) return true;
  const last = text.split(/[;\n]/).findLast((each) => each.trim() !== '') ?? '';
  const parts = last.split(/(&&|\|\|)/).map((each) => each.trim());
  const endsWell = (pipeline: string) => {
    const commands = pipeline.split('|').map((each) => each.trim());
    return (
      !pipeline.startsWith('!') &&
      (ALWAYS_WELL.test(commands.at(-1)!) || (commands.length > 1 && PASSES_ON.test(commands.at(-1)!)))
    );
  };
  let isWell = endsWell(parts[0]!);
  for (let at = 1; at < parts.length; at += 2)
    isWell = parts[at] === '&&' ? isWell && endsWell(parts[at + 1]!) : isWell || endsWell(parts[at + 1]!);
  return isWell;
}

const MAX_LENGTH = 4000;

/** Whether it exits 0 whatever the code does, as `x || true` and `x | tail` do. */
export const cannotFail = (command: string): boolean =>
  command.length <= MAX_LENGTH && outlineCannotFail(outline(command));

export const wordsOf = (command: string): string[] => command.split(/[^\w:.@/-]+/).filter(Boolean);

const INTERPRETER =
  /^(\w+=\S*|env|npx|uv|poetry|run|exec|\.|source|(ba|z|da)?sh|node|tsx|ts-node|bun|deno|(\S*\/)?python[\d.]*|ruby|perl|php|-\S*)$/;

/** The files whose exit code decides the command's. One whose output is piped or compared is what is being tested. */
export const filesRunBy = (command: string): string[] =>
  outline(command.slice(0, MAX_LENGTH).replace(/(["'])([\w./-]+)\1/g, '$2'))
    .split(/&&|\|\||[;\n]/)
    .flatMap((pipeline) => {
      const program = pipeline
        .split('|')
        .at(-1)!
        .trim()
        .split(/\s+/)
        .find((word) => !INTERPRETER.test(word));
      return program && /[./]/.test(program) ? path.posix.normalize(program) : [];
    });
