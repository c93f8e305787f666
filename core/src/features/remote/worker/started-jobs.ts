import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, DAY } from '../../../contract/index.ts';
import { VALID_FOR_MS, type Message } from '../messages.ts';

/** The jobs that this machine has started, as one empty file each. Someone who can write to Redis cannot erase them. */
export class StartedJobs {
  readonly #folder: string;
  #prunedDay = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Returns false if the job is already recorded. Of workers that share the folder, only one gets true. */
  record({ token, expiresAt }: Message<'job'>, now: number): boolean {
    const folder = join(this.#folder, String(Math.floor(expiresAt / DAY)));
    mkdirSync(folder, { recursive: true });
    // One clock that is ahead must not erase the records of jobs that are still valid.
    this.#prune(Math.floor(Math.min(now, expiresAt - VALID_FOR_MS) / DAY));
    try {
      writeFileSync(join(folder, token), '', { flag: 'wx' });
      return true;
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false;
      throw error;
    }
  }

  #prune(today: number): void {
    if (today === this.#prunedDay) return;
    this.#prunedDay = today;
    for (const day of readdirSync(this.#folder).filter((name) => Number(name) < today))
      rm(join(this.#folder, day), { recursive: true, force: true }).catch(() => {});
  }
}
