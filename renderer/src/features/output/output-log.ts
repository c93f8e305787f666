import { addText, LIMITS, OutputLines, plural, sliceWhole } from '@lull/core/internal/contract';
import type { StyledText } from '@lull/core/internal/contract';
import type { CSSProperties } from 'react';
import { createStyleTracker } from './ansi-style.ts';

export type Span = StyledText<CSSProperties>;

/** A stretch of output that is small enough to lay out at once, or a note on what is missing. */
export interface Block {
  key: number;
  spans: Span[];
  chars: number;
  /** A long line goes on over several blocks. A note that is no line of the output has `lastLine` below `firstLine`. */
  firstLine: number;
  lastLine: number;
  /** An earlier block has the start of its first line. */
  continues: boolean;
  isNote?: true;
}

const BLOCK_LINES = 100;
const BLOCK_CHARS = 8000;

export const textOf = ({ spans }: Block): string => spans.map(({ text }) => text).join('');

/** The index of the block in which a line starts, or -1 if the output ends before it. */
export const indexOfLine = (blocks: Block[], line: number): number =>
  blocks.findIndex(({ lastLine }) => lastLine >= line);

/** A note on the lines that are left out between two blocks. Its key is negative. */
export function gapNote(before: Block, after: Block, words: (lines: string) => string): Block {
  const text = `[${words(plural(Math.max(1, after.firstLine - before.lastLine - 1), 'line'))}]\n`;
  const [firstLine, lastLine] = [before.lastLine + 1, before.lastLine];
  const spans = [{ text, style: undefined }];
  return {
    key: -1 - before.key,
    spans,
    chars: text.length,
    firstLine,
    lastLine,
    continues: false,
    isNote: true,
  };
}

const emptyBlock = (key: number, firstLine: number, continues: boolean): Block => ({
  key,
  spans: [],
  chars: 0,
  firstLine,
  lastLine: firstLine,
  continues,
});

/** A run's output as it would appear in a terminal, built from chunks that may be split anywhere. */
export class OutputLog {
  readonly #keptChars: number;
  readonly #head: Block[] = [];
  readonly #rest: Block[] = [];
  #headChars = 0;
  #restChars = 0;
  #open = emptyBlock(0, 1, false);
  /** The line that the next text belongs to. */
  #line = 1;
  #nextStyle = createStyleTracker();

  readonly #lines = new OutputLines<CSSProperties>({
    write: (text, style) => this.#write(text, style),
    writeCut: (line) => this.#writeCut(line),
    nextStyle: (parameters) => this.#nextStyle(parameters),
  });

  /**
   * Nothing limits what a running job writes while it is watched, so only `keptChars` of the start and as many of the
   * end are kept. By default that is more than the engine stores.
   */
  constructor(keptChars: number = LIMITS.runOutputBytes) {
    this.#keptChars = keptChars;
  }

  /** `cutBytes` were removed between the last chunk and this one. */
  append(text: string, cutBytes = 0): void {
    this.#lines.append(text, cutBytes);
  }

  /** Every block but the last is the same object each time, so only the last is drawn again. */
  blocks(): Block[] {
    const last = { ...this.#open, spans: [...this.#open.spans, ...this.#lines.open] };
    for (const { text } of this.#lines.open)
      [last.chars, last.lastLine] = [last.chars + text.length, this.#line];
    const [before, after] = [this.#head.at(-1), this.#rest[0]];
    const isApart = before && after && after.key > before.key + 1;
    const gap = isApart ? [gapNote(before, after, (lines) => `${lines} of output cut here`)] : [];
    return [...this.#head, ...gap, ...this.#rest, ...(last.chars > 0 ? [last] : [])];
  }

  text(): string {
    return this.blocks().map(textOf).join('');
  }

  #write(text: string, style: CSSProperties | undefined): void {
    for (let at = 0; at < text.length;) {
      const block = this.#open;
      // A block takes more than its share to reach the end of a line, so that only a very long line is divided.
      let piece = sliceWhole(text, at, at + 2 * BLOCK_CHARS - block.chars);
      let isFull = false;
      for (let end = piece.indexOf('\n'); end >= 0 && !isFull; end = piece.indexOf('\n', end + 1)) {
        this.#line += 1;
        isFull = this.#line - block.firstLine >= BLOCK_LINES || block.chars + end >= BLOCK_CHARS;
        if (isFull) piece = piece.slice(0, end + 1);
      }
      addText(block.spans, piece, style);
      block.chars += piece.length;
      block.lastLine = piece.endsWith('\n') ? this.#line - 1 : this.#line;
      at += piece.length;
      if (isFull || block.chars >= 2 * BLOCK_CHARS) this.#close();
    }
  }

  #writeCut(line: string): void {
    if (this.#open.chars > 0) this.#close();
    this.#open.isNote = true;
    this.#write(line, undefined);
    this.#close();
    this.#nextStyle = createStyleTracker();
  }

  #close(): void {
    const block = this.#open;
    this.#open = emptyBlock(block.key + 1, this.#line, block.lastLine === this.#line);
    if (this.#headChars < this.#keptChars) {
      this.#head.push(block);
      this.#headChars += block.chars;
      return;
    }
    this.#rest.push(block);
    this.#restChars += block.chars;
    while (this.#restChars > this.#keptChars) this.#restChars -= this.#rest.shift()?.chars ?? 0;
  }
}
