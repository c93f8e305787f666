/** Priorities as they are stored: 0 is high. */
export const LEVELS = [0, 1, 2] as const;
export type Level = (typeof LEVELS)[number];

export type PriorityOrder = 'weighted' | 'strict';

const TURNS = 16;

/** Serves high, normal and low 12:3:1, so that none starves. An empty turn falls to the highest that has work. */
export class PriorityPicker {
  readonly #order: PriorityOrder;
  #turn = 0;

  constructor(order: PriorityOrder) {
    this.#order = order;
  }

  next(hasWork: (level: Level) => boolean): Level | undefined {
    const owner: Level = this.#order === 'strict' || this.#turn < 12 ? 0 : this.#turn < 15 ? 1 : 2;
    const level = hasWork(owner) ? owner : LEVELS.find(hasWork);
    // With nothing waiting nobody is owed a turn, and the next burst starts with high.
    this.#turn = level === undefined ? 0 : (this.#turn + 1) % TURNS;
    return level;
  }
}
