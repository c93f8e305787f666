import { ERROR_HINT, statesError } from '../../contract/index.ts';
import { maskedTailOf, tailOf } from './tail.ts';

/** Enough of a line for the part that a tail shows, also with colours. */
const MAX_LINE_BYTES = 8000;

const decode = (latin1: string): string => Buffer.from(latin1, 'latin1').toString();

/** Of a long line, the start of its last frame. */
function shorten(line: string): string {
  if (line.length <= MAX_LINE_BYTES) return line;
  const start = line.trimEnd().lastIndexOf('\r') + 1;
  // A carriage return at the end makes what follows a new frame.
  return line.slice(start, start + MAX_LINE_BYTES) + (line.endsWith('\r') ? '\r' : '');
}

/** Remembers the last line of a run's masked output that states an error, also if the cap cuts it from what is stored. */
export class LastError {
  // Latin-1 maps bytes to characters one to one, so a chunk may end within a character.
  #unfinished = '';
  #found = '';

  push(chunk: Buffer): void {
    const text = chunk.toString('latin1');
    const [firstEnd, lastEnd] = [text.indexOf('\n'), text.lastIndexOf('\n')];
    if (firstEnd >= 0) {
      this.#search(`${this.#unfinished}${text.slice(0, firstEnd)}\n`);
      this.#search(text.slice(firstEnd + 1, lastEnd + 1));
      this.#unfinished = '';
    }
    this.#unfinished = shorten(this.#unfinished + text.slice(lastEnd + 1));
  }

  /** The line as a tail shows it, or an empty string. Call it once the output has ended. */
  line(secrets: string[]): string {
    this.#search(`${this.#unfinished}\n`);
    return maskedTailOf(decode(this.#found), secrets);
  }

  /** Every line of the text ends with a line feed. */
  #search(text: string): void {
    const hinted: string[] = [];
    ERROR_HINT.lastIndex = 0;
    while (ERROR_HINT.test(text)) {
      const end = text.indexOf('\n', ERROR_HINT.lastIndex);
      hinted.push(shorten(text.slice(text.lastIndexOf('\n', end - 1) + 1, end)));
      ERROR_HINT.lastIndex = end;
    }
    this.#found = hinted.findLast((line) => statesError(tailOf(decode(line)))) ?? this.#found;
  }
}
