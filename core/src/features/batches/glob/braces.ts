/** `{1..10}`, `{01..10..3}`. `width` is 0 unless the numbers are padded with zeros. */
export interface NumberRange {
  from: number;
  to: number;
  step: number;
  width: number;
}

/** Text, a choice such as `{a,b}`, or a range of numbers. A list of pieces ends with text, which may be empty. */
export type Piece = string | { choices: Piece[][] } | NumberRange;

const NUMBERS = /^([-+]?\d{1,15})\.\.([-+]?\d{1,15})(?:\.\.[-+]?(\d{1,15}))?$/;
const LETTERS = /^([a-z])\.\.([a-z])(?:\.\.[-+]?(\d{1,15}))?$/i;

function readRange(text: string): Piece | undefined {
  const numbers = NUMBERS.exec(text);
  const [, first, last, stride] = numbers ?? LETTERS.exec(text) ?? [];
  if (first === undefined || last === undefined) return undefined;
  const step = Number(stride) || 1;
  if (numbers) {
    const width = [first, last].some((end) => /^-?0\d/.test(end)) ? Math.max(first.length, last.length) : 0;
    return { from: Number(first), to: Number(last), step, width };
  }
  const [from, span] = [first.charCodeAt(0), last.charCodeAt(0) - first.charCodeAt(0)];
  const letterAt = (index: number): string => String.fromCharCode(from + index * step * Math.sign(span));
  const length = Math.floor(Math.abs(span) / step) + 1;
  return { choices: Array.from({ length }, (_, index) => [`\\${letterAt(index)}`]) };
}

/** Splits the group that opens at `open`. As in bash, a brace closes it only after a comma or two dots. */
function splitGroup(text: string, open: number): { parts: string[]; close: number } | undefined {
  const parts: string[] = [];
  let [from, depth, hasDots] = [open + 1, 0, false];
  for (let at = from; at < text.length; at += 1) {
    const char = text[at];
    if (char === '\\') at += 1;
    else if (char === '{') depth += 1;
    else if (depth > 0) depth -= Number(char === '}');
    else if (char === ',') {
      parts.push(text.slice(from, at));
      from = at + 1;
    } else if (char === '}' && (hasDots || parts.length > 0))
      return { parts: [...parts, text.slice(from, at)], close: at };
    else if (text.startsWith('..', at) && text[at + 2] !== '}') hasDots = true;
  }
  return undefined;
}

/** Reads a pattern's braces as bash does, but does not expand them: twenty pairs would give a million patterns. */
export function readBraces(text: string): Piece[] {
  const pieces: Piece[] = [];
  let [from, rest] = [0, 0];
  for (let at = 0; at < text.length; at += text[at] === '\\' ? 2 : 1) {
    const opens = text[at] === '{' && !(at === rest && text[at + 1] === '}');
    const group = opens ? splitGroup(text, at) : undefined;
    if (!group) continue;
    const inner = text.slice(at + 1, group.close);
    const hasComma = inner.replace(/\\./gs, '').includes(',');
    const piece = hasComma ? { choices: group.parts.map(readBraces) } : readRange(inner);
    rest = group.close + 1;
    if (piece !== undefined) {
      pieces.push(text.slice(from, at), piece);
      from = rest;
    }
    at = group.close;
  }
  return [...pieces, text.slice(from)];
}

const formatNumber = (value: number, width: number): string =>
  value < 0 ? `-${String(-value).padStart(width - 1, '0')}` : String(value).padStart(width, '0');

export function isInRange(text: string, { from, to, step, width }: NumberRange): boolean {
  const value = Number(text);
  const isBetween = value >= Math.min(from, to) && value <= Math.max(from, to);
  return isBetween && (value - from) % step === 0 && text === formatNumber(value, width);
}

function expandPiece(piece: Piece, limit: number): string[] | undefined {
  if (typeof piece === 'string') return [piece];
  if ('choices' in piece) {
    const expanded = piece.choices.map((choice) => expandBraces(choice, limit));
    return expanded.every((texts) => texts !== undefined) ? expanded.flat() : undefined;
  }
  const { from, to, step, width } = piece;
  const length = Math.floor(Math.abs(to - from) / step) + 1;
  if (length > limit) return undefined;
  return Array.from({ length }, (_, index) =>
    formatNumber(from + index * step * Math.sign(to - from), width),
  );
}

/** Every text that the pieces stand for. Undefined if there are more than `limit`. */
export function expandBraces(pieces: Piece[], limit: number): string[] | undefined {
  let texts = [''];
  for (const piece of pieces) {
    const endings = expandPiece(piece, limit);
    if (!endings || texts.length * endings.length > limit) return undefined;
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
  }
  return texts;
}
