/** Priorities as they are stored: 0 is high. */
export const LEVELS = [0, 1, 2] as const;
export type Level = (typeof LEVELS)[number];

export type PriorityOrder = 'weighted' | 'strict';

const TURNS = 16;

/**
 * Picks the priority to claim from next: high, normal and low in the ratio 12:3:1, so that none starves. If the
 * priority whose turn it is has no work, the highest one with work is picked.
 */
export class PriorityPicker {
  readonly #order: PriorityOrder;
  #turn = 0;

  constructor(order: PriorityOrder) {
    this.#order = order;
  }

  next(hasWork: (level: Level) => boolean): Level | undefined {
    const due: Level = this.#order === 'strict' || this.#turn < 12 ? 0 : this.#turn < 15 ? 1 : 2;
    const level = hasWork(due) ? due : LEVELS.find(hasWork);
    // The cycle restarts when nothing is ready, so that the next burst starts with high.
    this.#turn = level === undefined ? 0 : (this.#turn + 1) % TURNS;
    return level;
  }

  /** Takes back the latest turns, on which no job was claimed after all. */
  giveBack(turns: number): void {
    this.#turn = (this.#turn + TURNS - (turns % TURNS)) % TURNS;
  }
}
