import { createHash } from 'node:crypto';

const expandSeed = (seed: string | Buffer): Buffer =>
  createHash('shake128', { outputLength: 4096 }).update(seed).digest();

/** The only source of randomness. A seed gives the same numbers on any machine. */
export class Random {
  #bytes: Buffer;
  #used = 0;

  constructor(seed: number) {
    this.#bytes = expandSeed(String(seed));
  }

  /** From 0 up to but not including 1. */
  fraction(): number {
    if (this.#used === this.#bytes.length) [this.#bytes, this.#used] = [expandSeed(this.#bytes), 0];
    this.#used += 4;
    return this.#bytes.readUInt32LE(this.#used - 4) / 2 ** 32;
  }

  chance(odds: number): boolean {
    return this.fraction() < odds;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** A duration for which each order of magnitude is equally likely. */
  logUniform(leastMs: number, mostMs: number): number {
    return Math.round(leastMs * (mostMs / leastMs) ** this.fraction());
  }

  pickAny<Item>(items: readonly Item[]): Item | undefined {
    return items[this.between(0, items.length - 1)];
  }

  pick<const Item>(items: readonly Item[]): Item {
    const item = this.pickAny(items);
    if (item === undefined) throw new Error('There is nothing to pick from.');
    return item;
  }
}
