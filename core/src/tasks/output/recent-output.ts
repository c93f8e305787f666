import { maskedTailOf, TAIL_SOURCE_BYTES } from './tail.ts';

const MOST_CHUNKS = 200;

/** Keeps the end of a run's masked output in memory, so that its tail needs no file and survives a full disk. */
export class RecentOutput {
  #chunks: Buffer[] = [];
  #length = 0;

  push(chunk: Buffer): void {
    if (chunk.length >= TAIL_SOURCE_BYTES) [this.#chunks, this.#length] = [[], 0];
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length < 4 * TAIL_SOURCE_BYTES && this.#chunks.length < MOST_CHUNKS) return;
    const end = this.#end();
    [this.#chunks, this.#length] = [[end], end.length];
  }

  tail(secrets: string[]): string {
    if (this.#length === 0) return '';
    return maskedTailOf(this.#end().toString(), secrets);
  }

  #end(): Buffer {
    return Buffer.concat(this.#chunks).subarray(-TAIL_SOURCE_BYTES);
  }
}
