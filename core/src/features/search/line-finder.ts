import { countLineEnds, MAX_SEARCH_LENGTH, OutputLines, toTextPattern } from '../../contract/index.ts';

const EXCERPT_CHARS = 300;
const CHARS_BEFORE_MATCH = 100;
/** What is kept of an unfinished line: enough for a match that began in it, and for its excerpt. */
const OVERLAP_CHARS = MAX_SEARCH_LENGTH + EXCERPT_CHARS;

export interface FoundLine {
  line: number;
  /** The line, or the part of a long one around its first match. */
  excerpt: () => string;
}

function toExcerpt(text: string, { index, 0: match }: RegExpExecArray, endsLine: boolean): string {
  const start = text.lastIndexOf('\n', index) + 1;
  const lineEnd = text.indexOf('\n', index);
  const end = lineEnd < 0 ? text.length : lineEnd;
  const from = Math.max(start, Math.min(index - CHARS_BEFORE_MATCH, end - EXCERPT_CHARS));
  const to = Math.min(end, Math.max(from + EXCERPT_CHARS, index + match.length));
  const goesOn = to < end || (lineEnd < 0 && !endsLine);
  const whole = text.slice(from, to).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
  return `${from > start ? '…' : ''}${whole}${goesOn ? '…' : ''}`;
}

/** Finds the lines that have a text, in output that comes in chunks. It holds little more than one chunk. */
export class LineFinder {
  readonly #pattern: RegExp;
  readonly #lines = new OutputLines({ write: (text) => void (this.#text += text) });
  #text = '';
  #line: number;
  #doneLine: number;

  /** The first chunk starts within `line`. Lines up to `doneLine` are passed over. */
  constructor(wanted: string, line = 1, doneLine = 0) {
    this.#pattern = toTextPattern(wanted);
    this.#line = line;
    this.#doneLine = doneLine;
  }

  /** The line within which the next chunk starts. */
  get line(): number {
    return this.#line;
  }

  *push(chunk: { text: string; cutBytes: number }, isLast: boolean): Generator<FoundLine> {
    this.#lines.append(chunk.text, chunk.cutBytes);
    if (isLast) this.#lines.flush();
    const text = this.#text;
    let counted = 0;
    this.#pattern.lastIndex = 0;
    for (;;) {
      const match = this.#pattern.exec(text);
      if (!match) break;
      this.#line += countLineEnds(text, counted, match.index);
      counted = match.index;
      if (this.#line > this.#doneLine) {
        this.#doneLine = this.#line;
        yield { line: this.#line, excerpt: () => toExcerpt(text, match, isLast) };
      }
      this.#pattern.lastIndex = text.indexOf('\n', match.index) + 1 || text.length;
    }
    if (isLast) return;
    this.#line += countLineEnds(text, counted);
    this.#text = text.slice(Math.max(text.lastIndexOf('\n') + 1, text.length - OVERLAP_CHARS));
  }
}
