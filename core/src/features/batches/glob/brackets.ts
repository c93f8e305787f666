/** Ignores the case of one character. It stays one character, so that `?` still matches `ß` or `İ`. */
export function fold(char: string): string {
  // Upper case comes first, because Greek has two small forms of one capital.
  const upper = char.toUpperCase();
  const lower = (upper.length === char.length ? upper : char).toLowerCase();
  return lower.slice(0, char.length);
}

const CLASSES = new Map(
  Object.entries({
    alnum: /[\p{L}\p{Nd}]/u,
    alpha: /\p{L}/u,
    ascii: /\p{ASCII}/u,
    blank: /[\t\p{Zs}]/u,
    cntrl: /\p{Cc}/u,
    digit: /\d/,
    graph: /[^\s\p{Cc}]/u,
    lower: /\p{Ll}/u,
    print: /\P{Cc}/u,
    punct: /[\p{P}\p{S}]/u,
    space: /\s/,
    upper: /\p{Lu}/u,
    word: /[\p{L}\p{Nd}_]/u,
    xdigit: /[\da-f]/i,
  }),
);

const CLASS = /\[:([a-z]{1,10}):\]/y;
const MEMBER = /\[([.=])([^/])\1\]|\\?([^/])/uy;

type CharTest = (char: string) => boolean;

const pointOf = (char: string): number => fold(char).codePointAt(0) ?? 0;

/**
 * Reads the `[…]` that opens at `open`. Undefined if it does not close within the name: it is then plain text.
 * `passed` collects the positions read so far, so that a thousand unclosed brackets do not each read to the end.
 */
export function readBrackets(
  text: string,
  open: number,
  passed: Set<number>,
): { accepts: CharTest; end: number } | undefined {
  const isNegated = text[open + 1] === '!' || text[open + 1] === '^';
  const first = open + (isNegated ? 2 : 1);
  let at = first;
  function take(pattern: RegExp): string | undefined {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    at += found?.[0].length ?? 0;
    return found?.findLast((group) => group !== undefined);
  }

  const tests: CharTest[] = [];
  while (at === first || text[at] !== ']') {
    if (at > first && passed.has(at)) return undefined;
    if (at > first) passed.add(at);
    const className = take(CLASS);
    if (className !== undefined) {
      tests.push((char) => CLASSES.get(className)?.test(char) ?? false);
      continue;
    }
    const low = take(MEMBER);
    const isRange = text[at] === '-' && text[at + 1] !== ']';
    at += Number(isRange);
    const high = isRange ? take(MEMBER) : low;
    if (low === undefined || high === undefined) return undefined;
    const [from, to] = [pointOf(low), pointOf(high)];
    tests.push((char) => pointOf(char) >= from && pointOf(char) <= to);
  }
  return { accepts: (char) => tests.some((test) => test(char)) !== isNegated, end: at + 1 };
}
