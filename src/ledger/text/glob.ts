/**
 * Globs come from tickets, which are untrusted. Glob libraries compile to regular expressions, on which `*a*a*a*a*a*b`
 * backtracks for hours. This follows every place that the pattern can have reached, so it takes pattern × path steps.
 */

/** From the places in a path that have been reached, in rising order, to those after one more piece of the pattern. */
type Step = (places: number[], path: string[]) => number[];

/** No real path is longer. A longer pattern matches nothing, and a longer path is matched by none. */
const MAX_LENGTH = 1024;

const CLASS = String.raw`\[[!^]?[^\]]+\]`;
const PATH_PIECES = new RegExp(String.raw`(?<=^|[/{,])\*\*(?:/|(?=$|[,}]))|/\*\*$|\*+|${CLASS}|.`, 'gsu');
const FLAT_PIECES = new RegExp(String.raw`\*+|${CLASS}|.`, 'gsu');

const one =
  (accepts: (character: string) => boolean): Step =>
  (places, path) =>
    places.filter((at) => at < path.length && accepts(path[at]!)).map((at) => at + 1);

const many =
  (accepts: (character: string) => boolean): Step =>
  (places, path) => {
    const reached: number[] = [];
    for (let at of places) {
      if (at <= (reached.at(-1) ?? -1)) continue;
      reached.push(at);
      while (at < path.length && accepts(path[at]!)) reached.push(++at);
    }
    return reached;
  };

const inTurn =
  (...steps: Step[]): Step =>
  (places, path) =>
    steps.reduce((reached, step) => (reached.length > 0 ? step(reached, path) : reached), places);

const either =
  (...steps: Step[]): Step =>
  (places, path) =>
    [...new Set(steps.flatMap((step) => step(places, path)))].sort((a, b) => a - b);

const literally = (text: string): Step => inTurn(...[...text].map((wanted) => one((found) => found === wanted)));
const anything = () => true;
const inName = (character: string) => character !== '/';

function classOf(piece: string, negation: RegExp): (character: string) => boolean {
  const members = piece.slice(1, -1).replace(negation, '');
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gsu)].map(([, from, to = from]) => [from!, to!] as const);
  const isNegated = members.length < piece.length - 2;
  return (character) => ranges.some(([from, to]) => from <= character && character <= to) !== isNegated;
}

function pathStep(piece: string): Step {
  if (piece === '**/') return either(inTurn(), inTurn(many(anything), literally('/')));
  if (piece === '/**') return either(inTurn(), inTurn(literally('/'), many(anything)));
  if (piece[0] === '*') return many(inName);
  if (piece === '?') return one(inName);
  if (piece[0] !== '[' || piece === '[') return literally(piece);
  // Web frameworks have folders named `[id]`.
  const isMember = classOf(piece, /^[!^]/);
  const member = one((character) => inName(character) && isMember(character));
  return either(member, literally(piece));
}

function pathSteps(glob: string): Step {
  /** For each brace that is open, its alternatives so far. The first entry is the pattern itself. */
  const open: Step[][][] = [[[]]];
  const add = (step: Step) => open.at(-1)!.at(-1)!.push(step);
  for (const { 0: piece, index } of glob.matchAll(PATH_PIECES)) {
    if (piece === '{') open.push([[]]);
    else if (piece === ',' && open.length > 1) open.at(-1)!.push([]);
    else if (piece === '}' && open.length > 1) {
      const choices = open.pop()!.map((steps) => inTurn(...steps));
      add(choices.length > 1 ? either(...choices) : inTurn(literally('{'), ...choices, literally('}')));
    } else if (piece === '**' && /^[/{,]?\*\*[,}]?$/.test((glob[index - 1] ?? '') + glob.slice(index, index + 3))) {
      add(many(anything));
    } else add(pathStep(piece));
  }
  return open.length > 1 ? literally(glob) : inTurn(...open[0]![0]!);
}

function flatStep(piece: string): Step {
  if (piece[0] === '*') return many(anything);
  if (piece === '?') return one(anything);
  return piece[0] === '[' && piece !== '[' ? one(classOf(piece, /^!/)) : literally(piece);
}

const matcherOf = (compile: (glob: string) => Step) => (glob: string) => {
  const step = glob.length > MAX_LENGTH ? either() : compile(glob);
  return (path: string): boolean => {
    if (path.length > MAX_LENGTH) return false;
    const characters = [...path];
    return step([0], characters).at(-1) === characters.length;
  };
};

/** `*`, `?` and `[a-z]` within a name, `**` across folders, and `{a,b}`. Every other character stands for itself. */
export const pathGlob = matcherOf(pathSteps);

/** As Python's fnmatch: `*` and `?` cross slashes, and there are no braces. */
export const flatGlob = matcherOf((glob) => inTurn(...(glob.match(FLAT_PIECES) ?? []).map(flatStep)));
