export interface SplitLine {
  /** Only the start of a line that is too long. */
  text: string;
  tooLong: boolean;
}

const START_BYTES = 100;
const LINE_END = 0x0a;

/** Splits a stream of bytes into lines. A line is returned as soon as it is too long, and the rest of it is dropped. */
export class LineSplitter {
  readonly #maxBytes: number;
  #pieces: Buffer[] = [];
  #bytes = 0;

  constructor(maxBytes = Infinity) {
    this.#maxBytes = maxBytes;
  }

  push(chunk: Buffer): SplitLine[] {
    const lines: SplitLine[] = [];
    for (let from = 0; from < chunk.length;) {
      const found = chunk.indexOf(LINE_END, from);
      const end = found < 0 ? chunk.length : found;
      if (this.#bytes <= this.#maxBytes) {
        this.#pieces.push(chunk.subarray(from, end));
        this.#bytes += end - from;
        if (found >= 0 || this.#bytes > this.#maxBytes) lines.push(this.#take());
      }
      if (found >= 0) this.#bytes = 0;
      from = end + 1;
    }
    return lines;
  }

  #take(): SplitLine {
    const tooLong = this.#bytes > this.#maxBytes;
    const bytes = Buffer.concat(this.#pieces, tooLong ? Math.min(START_BYTES, this.#maxBytes) : this.#bytes);
    this.#pieces = [];
    return { text: bytes.toString(), tooLong };
  }
}
