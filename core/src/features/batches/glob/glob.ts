import { expandBraces, isInRange, readBraces, type NumberRange, type Piece } from './braces.ts';
import { fold, readBrackets } from './brackets.ts';

/** Brackets can span braces, as in `[{a,b}]`, so a pattern with both is expanded unless that makes it longer than this. */
const MAX_EXPANDED_LENGTH = 2000;
const MAX_NUMBER_LENGTH = 16;

/** A path, ready to be matched against many patterns. */
export interface GlobPath {
  chars: string[];
  folded: string[];
}

/**
 * One part of a pattern. Given every position in the path that the parts before it can reach, in rising order, it
 * returns those that it can reach. Nothing is tried twice, so a match takes time linear in the path's length, where a
 * regular expression with eight stars takes years.
 */
type Step = (path: GlobPath, positions: number[]) => number[];

/** macOS stores `ä` as two characters and a keyboard types one, so paths and patterns are both composed. */
export function toGlobPath(path: string): GlobPath {
  if (/^[ -~]*$/.test(path)) return { chars: path.split(''), folded: path.toLowerCase().split('') };
  const chars = Array.from(path.normalize('NFC'));
  return { chars, folded: chars.map(fold) };
}

const startsName = ({ chars }: GlobPath, at: number): boolean => at === 0 || chars[at - 1] === '/';
const isHidden = (path: GlobPath, at: number): boolean => path.chars[at] === '.' && startsName(path, at);
const inOrder = (positions: number[]): number[] => [...new Set(positions)].sort((a, b) => a - b);

function literal(text: string): Step {
  const wanted = toGlobPath(text).folded;
  return ({ folded }, positions) =>
    positions
      .filter((at) => wanted.every((char, index) => folded[at + index] === char))
      .map((at) => at + wanted.length);
}

function oneChar(accepts: (char: string) => boolean, dot: boolean): Step {
  return (path, positions) =>
    positions
      .filter((at) => {
        const char = path.chars[at] ?? '/';
        return char !== '/' && (dot || !isHidden(path, at)) && accepts(char);
      })
      .map((at) => at + 1);
}

function star(dot: boolean, crossesFolders: boolean): Step {
  return (path, positions) => {
    const reached: number[] = [];
    let next = 0;
    for (const from of positions) {
      if (from < next) continue;
      for (next = from; next <= path.chars.length && (dot || !isHidden(path, next));) {
        reached.push(next);
        if (path.chars[next++] === '/' && !crossesFolders) break;
      }
    }
    return reached;
  };
}

/** Any number of whole folders, which may be none. */
function folders(dot: boolean): Step {
  const anything = star(dot, true);
  return (path, positions) => {
    const slashes = anything(path, positions).filter((at) => path.chars[at] === '/');
    return inOrder([...positions, ...slashes.map((at) => at + 1)]);
  };
}

function numberIn(range: NumberRange): Step {
  return ({ chars }, positions) => {
    const reached: number[] = [];
    for (const from of positions) {
      for (let [end, text] = [from, '']; end < from + MAX_NUMBER_LENGTH && /[-\d]/.test(chars[end] ?? '');) {
        text += chars[end++];
        if (isInRange(text, range)) reached.push(end);
      }
    }
    return inOrder(reached);
  };
}

function sequence(steps: Step[]): Step {
  return (path, positions) => {
    let reached = positions;
    for (const step of steps) if ((reached = step(path, reached)).length === 0) break;
    return reached;
  };
}

function anyOf(choices: Step[]): Step {
  return (path, positions) => inOrder(choices.flatMap((choice) => choice(path, positions)));
}

/** Whether a name begins just before a part of a pattern, and whether the pattern ends with it. */
interface Edges {
  begins: boolean;
  ends: boolean;
}

const TOKEN = /\*+|(?:\\.|[^*?[\\])+|./suy;

function compileText(text: string, { begins, ends }: Edges, dot: boolean): Step {
  const steps: Step[] = [];
  const passed = new Set<number>();
  for (let at = 0; at < text.length;) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.[0] ?? '';
    const brackets = token === '[' ? readBrackets(text, at, passed) : undefined;
    const isGlobstar = token === '**' && (at === 0 ? begins : text[at - 1] === '/');
    at = brackets?.end ?? at + token.length;
    if (brackets) steps.push(oneChar(brackets.accepts, dot));
    else if (token === '?') steps.push(oneChar(() => true, dot));
    else if (isGlobstar && text[at] === '/') {
      steps.push(folders(dot));
      at += 1;
    } else if (token.startsWith('*')) steps.push(star(dot, isGlobstar && at === text.length && ends));
    else steps.push(literal(token.replace(/\\(.)/gs, '$1')));
  }
  return sequence(steps);
}

/** Moves the slash after a choice into each alternative, so that one that ends in `**` can stand for no folder. */
function shareSlashes(pieces: Piece[]): Piece[] {
  const isChoice = (piece?: Piece): boolean => typeof piece === 'object' && 'choices' in piece;
  const hasSlash = (piece?: Piece): boolean => typeof piece === 'string' && piece.startsWith('/');
  const withSlash = (choice: Piece[]): Piece[] =>
    choice.map((piece, index) =>
      index === choice.length - 1 && typeof piece === 'string' ? `${piece}/` : piece,
    );
  return pieces.map((piece, index) => {
    if (typeof piece === 'string')
      return hasSlash(piece) && isChoice(pieces[index - 1]) ? piece.slice(1) : piece;
    return 'choices' in piece && hasSlash(pieces[index + 1])
      ? { choices: piece.choices.map(withSlash) }
      : piece;
  });
}

function endsFolder(piece: Piece | undefined): boolean {
  if (typeof piece !== 'object') return piece?.endsWith('/') ?? false;
  return (
    'choices' in piece && piece.choices.every((choice) => endsFolder(choice.findLast((last) => last !== '')))
  );
}

function compilePieces(pieces: Piece[], outer: Edges, dot: boolean): Step {
  const filled = shareSlashes(pieces).filter((piece) => piece !== '');
  const steps = filled.map((piece, index) => {
    const before = filled[index - 1];
    const edges = {
      begins: before === undefined ? outer.begins : endsFolder(before),
      ends: outer.ends && index === filled.length - 1,
    };
    if (typeof piece === 'string') return compileText(piece, edges, dot);
    if ('step' in piece) return numberIn(piece);
    return anyOf(piece.choices.map((choice) => compilePieces(choice, edges, dot)));
  });
  return sequence(steps);
}

/**
 * Compiles a pattern that means what it does to bash with `nocaseglob` and `globstar`. With `dot`, a wildcard also
 * matches the dot that starts a name.
 */
export function compileGlob(pattern: string, dot: boolean): (path: GlobPath) => boolean {
  const pieces = readBraces(pattern.normalize('NFC'));
  const expanded =
    pieces.length > 1 && pattern.includes('[') && expandBraces(pieces, MAX_EXPANDED_LENGTH / pattern.length);
  const whole = expanded ? [{ choices: expanded.map((text) => [text]) }] : pieces;
  const step = compilePieces(whole, { begins: true, ends: true }, dot);
  return (path) => step(path, [0]).at(-1) === path.chars.length;
}
