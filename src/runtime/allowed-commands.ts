/** The commands that a builder may run without asking. */
import { projectCommands } from '../core/verify/bind';
import { Ledger } from '../ledger/reader/ledger';

/** A script that ships something is for a person to allow. */
const SHIPS = /deploy|publish|release|upload|push/i;
/** Arguments in which nothing starts another command, or names a file to write to. */
const PLAIN_ARGUMENTS = /^(?: +(?:[\w./:=@,+*?-]|'[^']*'|"[^"$`\\]*")+)*$/;
/** What agents habitually put after a command, to see less of its output. */
const SHORTENED = /( +2>&1)?( *\| *(head|tail)( +-n)?( +-?\d+)?)?$/;

export const projectScripts = (ledger: Ledger): string[] =>
  projectCommands(ledger).flatMap(({ command }) => (SHIPS.test(command) ? [] : command));

const spelledOut = (command: string): string => command.trim().replace(/^(npm|pnpm|yarn) run test(?= |$)/, '$1 test');

/** One of the allowed commands exactly, or with more arguments, or several of those joined by `&&`. */
export function isAllowedCommand(line: string, allowed: string[], cwd: string): boolean {
  const known = allowed.map(spelledOut);
  const entering = [cwd, `'${cwd}'`, `"${cwd}"`]
    .map((folder) => `cd ${folder} && `)
    .find((start) => line.startsWith(start));
  const command = line.trim().slice(entering?.length).replace(SHORTENED, '');
  // An argument to make is another target.
  const isKnown = (part: string) =>
    known.some(
      (each) =>
        part === each ||
        (part.startsWith(each) && !each.startsWith('make ') && PLAIN_ARGUMENTS.test(part.slice(each.length))),
    );
  return [line, command].map(spelledOut).some(isKnown) || command.split(' && ').map(spelledOut).every(isKnown);
}
