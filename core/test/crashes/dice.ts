import { createHash } from 'node:crypto';

/** Random choices that follow from a seed and a purpose, so that one purpose's draws never shift another's. */
export class Dice {
  readonly #name: string;
  #draws = 0;

  constructor(seed: number, purpose: string) {
    this.#name = `${seed} ${purpose}`;
  }

  /** From 0 up to 1. */
  fraction(): number {
    return createHash('sha256').update(`${this.#name} ${this.#draws++}`).digest().readUInt32BE() / 2 ** 32;
  }

  pick<Choice>(choices: readonly Choice[]): Choice {
    return choices[Math.floor(this.fraction() * choices.length)] as Choice;
  }
}
