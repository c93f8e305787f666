/** A command line up to the cursor, split as a shell would, with nothing expanded or run. */
export interface TypedLine {
  /** The finished words after the program's name. */
  before: string[];
  /** The word at the cursor. It is empty after a space. */
  current: string;
  /** The quote that is open at the cursor. */
  quote: '' | '"' | "'";
}

const PIECE = /(\s+)|\\([^]?)|'([^']*)('?)|"((?:\\[^]?|[^"\\])*)("?)|[^\s\\'"]+/g;

export function splitTypedLine(line: string): TypedLine {
  const words: string[] = [];
  let current: string | null = null;
  let quote: TypedLine['quote'] = '';
  for (const [plain, space, escaped, single, singleEnd, double, doubleEnd] of line.matchAll(PIECE)) {
    if (space) {
      if (current !== null) words.push(current);
      current = null;
      continue;
    }
    current = (current ?? '') + (escaped ?? single ?? double?.replace(/\\(["$`\\])/g, '$1') ?? plain);
    quote = singleEnd === '' ? "'" : doubleEnd === '' ? '"' : '';
  }
  const program = words.findIndex((word) => !/^\w+=/.test(word));
  return { before: words.slice(program + 1), current: current ?? '', quote };
}
