import { scriptsIn } from './mixed-files';
import { cannotFail, filesRunBy, wordsOf } from './shell';

export interface Harness {
  /** The package scripts that the commands reach, by name. */
  scripts: Set<string>;
  /** The commands, and the text of those scripts. */
  lines: string[];
  /** The files that they run, from the project. */
  files: Set<string>;
  /** The commands that do nothing but call a script that cannot fail. */
  hollow: string[];
}

const CALLS_SCRIPT = /^(?:npm|pnpm|yarn|bun)(?: run)?(?: -s| --silent)? ([\w:.-]+)(?: -- [^;&|]*)?$/;

/** Follows commands through the scripts of these manifests, which are the base's and the submitted ones. */
export function harnessOf(commands: string[], manifests: string[], submitted: string | undefined): Harness {
  const all = manifests.map(scriptsIn);
  const [scripts, lines] = [new Set<string>(), new Set(commands)];
  for (const line of lines) {
    const words = /\b(npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all|--run)\b/.test(line) ? wordsOf(line) : [];
    for (const name of words
      .flatMap((word) => (word === 't' ? 'test' : word))
      .flatMap((word) => [word, `pre${word}`, `post${word}`]))
      for (const body of all.flatMap((each) => (Object.hasOwn(each, name) ? each[name]! : []))) {
        scripts.add(name);
        lines.add(body);
      }
  }
  const usesMake = [...lines].some((line) => /(^|[\s;&|])make(\s|$)/.test(line));
  const own = scriptsIn(submitted);
  const isHollow = (name = '') =>
    Object.hasOwn(own, name) && cannotFail(own[name]!) && !own[`pre${name}`] && !own[`post${name}`];
  return {
    scripts,
    lines: [...lines],
    files: new Set([...[...lines].flatMap(filesRunBy), ...(usesMake ? ['Makefile', 'makefile', 'GNUmakefile'] : [])]),
    hollow: commands.filter((command) => isHollow(CALLS_SCRIPT.exec(command)?.[1])),
  };
}
