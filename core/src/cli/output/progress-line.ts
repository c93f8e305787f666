import { formatCount, formatDuration } from '../../contract/index.ts';
import { truncate, printNote, printable } from './printing.ts';

const BAR_WIDTH = 20;
const ERASE = '\r\x1b[K';

/** A progress line on standard error. It is drawn only on a terminal. */
export class ProgressLine {
  readonly #startedAt = performance.now();
  readonly #ticker = process.stderr.isTTY ? setInterval(() => this.#draw(), 1000).unref() : null;
  #text = '';

  update(done: number, total: number, detail: string): void {
    const filled = total === 0 ? 0 : Math.round((BAR_WIDTH * done) / total);
    const bar = '█'.repeat(filled) + '░'.repeat(BAR_WIDTH - filled);
    this.show(`${bar} ${formatCount(done)} of ${formatCount(total)}  ${detail}`);
  }

  show(text: string): void {
    this.#text = printable(text);
    this.#draw();
  }

  printNote(text: string): void {
    if (this.#ticker) process.stderr.write(ERASE);
    printNote(text);
  }

  end(): void {
    if (!this.#ticker) return;
    clearInterval(this.#ticker);
    process.stderr.write(ERASE);
  }

  #draw(): void {
    if (!this.#ticker || !this.#text) return;
    const seconds = Math.floor((performance.now() - this.#startedAt) / 1000);
    const line = seconds > 0 ? `${this.#text}  ${formatDuration(seconds * 1000)}` : this.#text;
    process.stderr.write(ERASE + truncate(line, (process.stderr.columns || 80) - 1));
  }
}
