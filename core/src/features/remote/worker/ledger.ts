import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, DAY } from '../../../contract/index.ts';
import type { Message } from '../messages.ts';

/** The jobs that this machine has started, which whoever can write to Redis cannot erase. An empty file stands for each. */
export class Ledger {
  readonly #folder: string;
  #sweptDay = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** False when it is there already. Workers that share a folder agree on which came first. */
  enter({ token, expiresAt }: Message<'job'>, now: number): boolean {
    const folder = join(this.#folder, String(Math.floor(expiresAt / DAY)));
    mkdirSync(folder, { recursive: true });
    this.#sweep(Math.floor(now / DAY));
    try {
      writeFileSync(join(folder, token), '', { flag: 'wx' });
      return true;
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false;
      throw error;
    }
  }

  #sweep(today: number): void {
    if (today === this.#sweptDay) return;
    this.#sweptDay = today;
    for (const day of readdirSync(this.#folder).filter((name) => Number(name) < today))
      rm(join(this.#folder, day), { recursive: true, force: true }).catch(() => {});
  }
}
