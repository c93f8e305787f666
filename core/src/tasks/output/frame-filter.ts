// A progress bar returns to the start of its line with a carriage return, or by moving to column 1.
const LINE_START = String.raw`(?:\r|\x1b\[[01]?G)`;
const ESCAPE = String.raw`\x1b\[[\d;?]{0,20}[a-zA-Z]`;
const MAX_FRAME_BYTES = 2000;
const FRAME = String.raw`${LINE_START}{1,4}(?:(?!${LINE_START})[^\n]){0,${MAX_FRAME_BYTES}}`;
const NEXT_FRAME = String.raw`${LINE_START}(?:\r|${ESCAPE}){0,8}[^\0-\x1f]`;
const OVERWRITTEN = new RegExp(`${FRAME}(?=${NEXT_FRAME})`, 'g');
const FIRST_FRAME = new RegExp(LINE_START);

/** The wait between stored frames starts at a second and grows with their size, so a week of them fits in 1 MB. */
const BYTES_PER_SECOND_OF_WAIT = 4000;

/** Drops the frames of a progress bar that later ones overwrite, except for one now and then. */
export class FrameFilter {
  readonly #elapsedMs: () => number;
  // Latin-1 maps bytes to characters one to one.
  #held = '';
  #isBinary = false;
  #shownAt = -Infinity;
  #shownBytes = 0;

  constructor(elapsedMs: () => number) {
    this.#elapsedMs = elapsedMs;
  }

  /** Holds back the last frame, which the next chunk may overwrite. Until `isNearCap`, it changes nothing. */
  push(chunk: Buffer, isNearCap: boolean): Buffer {
    // In an archive or an image, a carriage return is data.
    this.#isBinary ||= chunk.includes(0);
    if (!isNearCap || this.#isBinary) return this.#held ? Buffer.concat([this.flush(), chunk]) : chunk;

    const text = (this.#held + chunk.toString('latin1')).replace(OVERWRITTEN, '');
    const lastLine = text.lastIndexOf('\n') + 1;
    const frameAt = text.slice(lastLine).search(FIRST_FRAME);
    const held = frameAt < 0 ? '' : text.slice(lastLine + frameAt);
    this.#held = held === '' || held.length > 2 * MAX_FRAME_BYTES || this.#takeTurn(held) ? '' : held;
    return Buffer.from(text.slice(0, text.length - this.#held.length), 'latin1');
  }

  flush(): Buffer {
    const held = this.#held;
    this.#held = '';
    return Buffer.from(held, 'latin1');
  }

  /** Whether it is time to store a frame, for someone who is following the output. */
  #takeTurn(frame: string): boolean {
    const now = this.#elapsedMs();
    if (now - this.#shownAt < 1000 * (1 + this.#shownBytes / BYTES_PER_SECOND_OF_WAIT)) return false;
    this.#shownAt = now;
    this.#shownBytes += frame.length;
    return true;
  }
}
