import { describeCut, plural } from '@lull/core/internal/contract';
import type { CSSProperties } from 'react';
import { createStyleTracker } from './ansi-style.ts';
import { interpret } from './escapes.ts';
import type { Printer } from './escapes.ts';

export interface Span {
  text: string;
  style: CSSProperties | undefined;
}

/** A stretch of output that is small enough to lay out at once, or a note on what is missing. */
export interface Block {
  key: number;
  spans: Span[];
  lines: number;
  chars: number;
  isNote?: true;
}

const BLOCK_LINES = 100;
const BLOCK_CHARS = 8000;
const HEAD_BLOCKS = 10;
/**
 * A browser cannot scroll much further than this many blocks, and nothing else limits the output of a
 * running job.
 */
const MAX_BLOCKS = 4000;
const HIDDEN_KEY = -1;

function extend(spans: Span[], { text, style }: Span): void {
  const last = spans.at(-1);
  if (last && last.style === style) spans[spans.length - 1] = { text: last.text + text, style };
  else spans.push({ text, style });
}

const note = (key: number, text: string): Block => ({
  key,
  spans: [{ text: `${text}\n`, style: undefined }],
  lines: 1,
  chars: text.length,
  isNote: true,
});

/** A run's output as it would appear in a terminal, built from chunks that may be split anywhere. */
export class OutputLog {
  readonly #maxBlocks: number;
  readonly #closed: Block[] = [];
  #open: Block = { key: 0, spans: [], lines: 0, chars: 0 };
  #hiddenLines: number | null = null;
  #line: Span[] = [];
  #lineChars = 0;
  /** The next text replaces the line, as a progress bar expects. */
  #atLineStart = false;
  #unfinished = '';
  #nextStyle = createStyleTracker();
  #style: CSSProperties | undefined;

  readonly #printer: Printer = {
    print: (text) => this.#print(text),
    newLine: () => this.#endLine('\n'),
    toLineStart: () => (this.#atLineStart = true),
    backspace: () => {
      const last = this.#line.pop();
      if (last && last.text.length > 1) this.#line.push({ ...last, text: last.text.slice(0, -1) });
      if (last) this.#lineChars -= 1;
    },
    eraseLine: (whole) => (whole || this.#atLineStart) && this.#clearLine(),
    setStyle: (parameters) => (this.#style = this.#nextStyle(parameters)),
  };

  constructor(maxBlocks = MAX_BLOCKS) {
    this.#maxBlocks = maxBlocks;
  }

  /** `cutBytes` were removed between the last chunk and this one. */
  append(text: string, cutBytes = 0): void {
    if (cutBytes > 0) this.#cut(cutBytes);
    this.#unfinished = interpret(this.#unfinished + text, this.#printer);
  }

  /** Every block but the last is the same object each time, so only the last is drawn again. */
  blocks(): Block[] {
    const { spans, chars } = this.#open;
    const last = { ...this.#open, spans: [...spans, ...this.#line], chars: chars + this.#lineChars };
    const all = last.chars > 0 ? [...this.#closed, last] : [...this.#closed];
    if (this.#hiddenLines === null) return all;
    const words = `[${plural(this.#hiddenLines, 'line')} not shown here. Copy includes all stored output.]`;
    return all.toSpliced(HEAD_BLOCKS, 0, note(HIDDEN_KEY, words));
  }

  text(): string {
    return this.blocks()
      .map(({ spans }) => spans.map((span) => span.text).join(''))
      .join('');
  }

  #print(text: string): void {
    if (this.#atLineStart) this.#clearLine();
    for (let at = 0; at < text.length;) {
      if (this.#lineChars >= BLOCK_CHARS) this.#endLine('');
      // The two halves of an emoji must stay in one block.
      const end = at + BLOCK_CHARS + ((text.codePointAt(at + BLOCK_CHARS - 1) ?? 0) > 0xffff ? 1 : 0);
      const piece = text.slice(at, end);
      extend(this.#line, { text: piece, style: this.#style });
      this.#lineChars += piece.length;
      at = end;
    }
  }

  #clearLine(): void {
    this.#line = [];
    this.#lineChars = 0;
    this.#atLineStart = false;
  }

  #endLine(ending: string): void {
    const block = this.#open;
    for (const span of this.#line) extend(block.spans, span);
    if (ending) extend(block.spans, { text: ending, style: block.spans.at(-1)?.style });
    block.lines += ending.length;
    block.chars += this.#lineChars + ending.length;
    this.#clearLine();
    if (block.lines >= BLOCK_LINES || block.chars >= BLOCK_CHARS) this.#close(block);
  }

  #close(block: Block): void {
    this.#closed.push(block);
    this.#open = { key: block.key + 1, spans: [], lines: 0, chars: 0 };
    if (this.#closed.length <= this.#maxBlocks) return;
    const [dropped] = this.#closed.splice(HEAD_BLOCKS, 1);
    this.#hiddenLines = (this.#hiddenLines ?? 0) + (dropped?.lines ?? 0);
  }

  #cut(bytes: number): void {
    if (this.#lineChars > 0) this.#endLine('\n');
    if (this.#open.chars > 0) this.#close(this.#open);
    this.#close(note(this.#open.key, describeCut(bytes)));
    this.#unfinished = '';
    this.#nextStyle = createStyleTracker();
    this.#style = undefined;
  }
}
