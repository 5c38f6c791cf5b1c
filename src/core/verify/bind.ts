import type { LineEdit } from '../../ledger/model/problem';
import type { Ledger } from '../../ledger/reader/ledger';
import { endOf } from '../../ledger/text/body';
import { parseObject } from '../../ledger/text/json';
import { renderBinding } from '../../ledger/tickets/criteria';
import { SECTIONS, type Ticket } from '../../ledger/tickets/ticket';

export interface ProjectCommand {
  command: string;
  /** What it runs, or where it was found. */
  detail: string;
}

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const TEST_RUNNERS = {
  'Cargo.toml': 'cargo test',
  'go.mod': 'go test ./...',
  'pytest.ini': 'pytest',
  'pyproject.toml': 'pytest',
  'pom.xml': 'mvn test',
  gradlew: './gradlew test',
};
export const isTestRunner = (command: string): boolean => Object.values(TEST_RUNNERS).includes(command);

/** Each target's name, and its prerequisites with its recipe on the lines below. */
export const makeTargets = (makefile = ''): [string, string][] =>
  [...makefile.matchAll(/^(\w[\w-]*):(?!=)(.*(?:\r?\n\t.*)*)/gm)].map(([, name, rest]) => [name!, rest!]);

const PLAIN_NAME = /^\w[\w:.-]*$/;

function packageScripts(ledger: Ledger, at: (file: string) => string): ProjectCommand[] {
  const scripts = parseObject(ledger.readIfAble(at('package.json')))?.scripts;
  const manager = Object.entries(LOCK_FILES).find(([file]) => ledger.exists(at(file)))?.[1] ?? 'npm';
  return Object.entries(typeof scripts === 'object' && scripts ? scripts : {})
    .filter(([name]) => PLAIN_NAME.test(name))
    .map(([name, script]) => ({
      command: name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`,
      detail: String(script),
    }));
}

/** Commands that the project already has and that may serve as checks, the likeliest first. Nothing is run to find them. */
export function projectCommands(ledger: Ledger): ProjectCommand[] {
  const at = (file: string) => `${ledger.workdir}/${file}`;
  const targets = makeTargets(ledger.readIfAble(at('Makefile')));
  const commands = [
    ...packageScripts(ledger, at),
    ...targets.map(([target]) => ({ command: `make ${target}`, detail: 'Makefile' })),
    ...Object.entries(TEST_RUNNERS).flatMap(([file, command]) =>
      ledger.exists(at(file)) ? { command, detail: file } : [],
    ),
  ];
  const rank = ({ command }: ProjectCommand) => (/test/.test(command) ? 0 : /check|lint|verify/.test(command) ? 1 : 2);
  return [...new Map(commands.map((each) => [each.command, each])).values()].sort((a, b) => rank(a) - rank(b));
}

/** Adds a binding in criterion order, and the Verification section if there is none. */
export function editToBind({ body, bindings, lines }: Ticket, ac: number, command: string): LineEdit {
  const binding = renderBinding(ac, command);
  const section = body.section(SECTIONS.verification);
  if (section)
    return { line: bindings.find((each) => each.ac > ac)?.line ?? endOf(section), remove: 0, insert: [binding] };
  const criteria = body.section(SECTIONS.criteria);
  return {
    line: criteria ? endOf(criteria) : lines.length + 1,
    remove: 0,
    insert: ['', `## ${SECTIONS.verification}`, binding],
  };
}
