/** Splits a command line as a POSIX shell would, as far as that can be done without running it. */
export interface SimpleCommand {
  words: string[];
  /** The files of its `<` and `>` redirections. */
  inputs: string[];
  outputs: string[];
}

export interface CommandLine {
  commands: SimpleCommand[];
  /** It uses a variable, a substitution or a subshell, so its words are not what will run. */
  computed: boolean;
  hasWildcard: boolean;
}

const WORD = /(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s'"\\;&|<>()`])+/y;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g;
const SKIPPED = /(?:[ \t\r]|\\\n)+|#.*|\d*[<>]&[\d-]+(?![^\s;&|)])/y;
const REDIRECTION = /&>>?|\d*(?:<<<|<<-?|<>|>[>|&]?|<)/y;
/** How agents pass a commit message. Its quotes and arrows are only prose. */
const INLINE_TEXT = /\$\(cat <<-? ?(['"]?)(\w+)\1\n[^]*?\n[ \t]*\2\n[ \t]*\)/g;

const unquote = (word: string): string =>
  word.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? (escaped === '\n' ? '' : escaped!),
  );

export function readCommandLine(source: string): CommandLine {
  const text = source.replace(INLINE_TEXT, '$TEXT');
  const fresh = (): SimpleCommand => ({ words: [], inputs: [], outputs: [] });
  const line: CommandLine = { commands: [fresh()], computed: false, hasWildcard: false };
  const heredocEnds: string[] = [];
  let offset = 0;
  let redirection: string | undefined;

  const take = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text)?.[0];
    offset += match?.length ?? 0;
    return match;
  };

  function addWord(raw: string): void {
    const [command, word] = [line.commands.at(-1)!, unquote(raw)];
    line.computed ||= /[$`]/.test(raw.replace(QUOTED, (_, __, double?: string) => double?.replace(/\\[^]/g, '') ?? ''));
    line.hasWildcard ||= /[*?[]|\{.*(,|\.\.)/.test(raw.replace(QUOTED, ''));
    if (!redirection) command.words.push(word);
    else if (redirection.includes('>')) command.outputs.push(word);
    else if (!redirection.includes('<<')) command.inputs.push(word);
    else if (!redirection.endsWith('<<<')) {
      heredocEnds.push(word);
      // With a bare delimiter, the text below is expanded.
      line.computed ||= raw === word;
    }
    redirection = undefined;
  }

  function endCommand(separator: string): void {
    line.computed ||= !';&|\n'.includes(separator);
    line.commands.push(fresh());
    if (separator !== '\n') return;
    for (const end of heredocEnds.splice(0)) while (offset < text.length && take(/[^\n]*\n?/y)!.trim() !== end);
  }

  while (offset < text.length) {
    if (take(SKIPPED)) continue;
    const operator = take(REDIRECTION);
    const word = operator ? undefined : take(WORD);
    if (operator) redirection = operator;
    else if (word) addWord(word);
    else endCommand(text[offset++]!);
  }
  return line;
}
