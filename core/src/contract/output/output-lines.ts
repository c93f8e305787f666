import { LIMITS } from '../base/limits.ts';
import { describeCut } from '../jobs/wording.ts';
import { interpret, type Printer } from './escapes.ts';

/** A frame of a progress bar is shorter. This much of one line is final, so that no line has to be held whole. */
const MAX_OPEN_CHARS = 8000;

/** The most that is read of one run. A run that writes faster than it is read would otherwise be read for ever. */
export const MAX_READ_BYTES = 2 * LIMITS.runOutputBytes;

export interface StyledText<Style> {
  text: string;
  style: Style | undefined;
}

export interface LineSink<Style> {
  /** Takes text that nothing later can change. It can have several lines, and end within one. */
  write: (text: string, style: Style | undefined) => void;
  /** Takes the line that stands for a cut, with its line feed. By default `write` does. */
  writeCut?: (line: string) => void;
  /** The style that applies after a sequence with these parameters, such as `1;31`. */
  nextStyle?: (parameters: string) => Style | undefined;
}

/**
 * Turns stored output, in chunks that may be split anywhere, into the lines that are shown, searched and saved:
 *
 * - Only a line feed ends a line, however long it is and whatever bytes it has. The first line is 1.
 * - Escape codes and control characters are left out, and of a progress bar only the last frame remains.
 * - A cut ends the line that it falls in, and is then one line, as `lull logs` prints it.
 */
export class OutputLines<Style = never> {
  readonly #sink: LineSink<Style>;
  #open: StyledText<Style>[] = [];
  #openChars = 0;
  /** The next text replaces the line, as a progress bar expects. */
  #atLineStart = false;
  #unfinished = '';
  #style: Style | undefined;

  readonly #printer: Printer = {
    print: (text) => this.#print(text),
    toLineStart: () => (this.#atLineStart = true),
    backspace: () => {
      const last = this.#open.pop();
      if (last && last.text.length > 1) this.#open.push({ ...last, text: last.text.slice(0, -1) });
      if (last) this.#openChars -= 1;
    },
    eraseLine: (whole) => (whole || this.#atLineStart) && this.#clear(),
    setStyle: (parameters) => (this.#style = this.#sink.nextStyle?.(parameters)),
    ignoresStyle: () => !this.#sink.nextStyle,
  };

  constructor(sink: LineSink<Style>) {
    this.#sink = sink;
  }

  /** The end of the last line, which the sink has not been given because later output may overwrite it. */
  get open(): readonly StyledText<Style>[] {
    return this.#open;
  }

  /** `cutBytes` were removed between the last chunk and this one. */
  append(text: string, cutBytes = 0): void {
    if (cutBytes > 0) this.#cut(cutBytes);
    this.#unfinished = interpret(this.#unfinished + text, this.#printer);
  }

  /** Gives the sink what is still open. */
  flush(): void {
    for (const { text, style } of this.#open) this.#sink.write(text, style);
    this.#clear();
  }

  #print(text: string): void {
    const firstEnd = text.indexOf('\n');
    if (firstEnd < 0) return this.#extend(text);
    const lastStart = text.lastIndexOf('\n') + 1;
    this.#extend(text.slice(0, firstEnd));
    this.flush();
    this.#sink.write(text.slice(firstEnd, lastStart), this.#style);
    this.#extend(text.slice(lastStart));
  }

  #extend(text: string): void {
    if (text !== '' && this.#atLineStart) this.#clear();
    for (let at = 0; at < text.length;) {
      if (this.#openChars >= MAX_OPEN_CHARS) this.flush();
      const piece = sliceWhole(text, at, at + MAX_OPEN_CHARS - this.#openChars);
      addText(this.#open, piece, this.#style);
      this.#openChars += piece.length;
      at += piece.length;
    }
  }

  #clear(): void {
    this.#open = [];
    this.#openChars = 0;
    this.#atLineStart = false;
  }

  #cut(bytes: number): void {
    this.#print('\n');
    const line = `${describeCut(bytes)}\n`;
    if (this.#sink.writeCut) this.#sink.writeCut(line);
    else this.#sink.write(line, undefined);
    this.#unfinished = '';
    this.#style = undefined;
  }
}

/** Like `slice`, with one more at the end if that would part the two halves of an emoji. */
export function sliceWhole(text: string, start: number, end: number): string {
  return text.slice(start, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}

/** Joins the text to the last span if their style is the same. That span is replaced, since a view may hold it. */
export function addText<Style>(spans: StyledText<Style>[], text: string, style: Style | undefined): void {
  const last = spans.at(-1);
  if (last && last.style === style) spans[spans.length - 1] = { text: last.text + text, style };
  else spans.push({ text, style });
}

/** How many lines end from `start` to just before `end`. */
export function countLineEnds(text: string, start = 0, end = text.length): number {
  // A search of the whole text would run on past the end.
  const part = text.slice(start, end);
  let count = 0;
  for (let at = part.indexOf('\n'); at >= 0; at = part.indexOf('\n', at + 1)) count += 1;
  return count;
}
