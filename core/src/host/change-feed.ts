import type { Catalog } from '../catalog/catalog.ts';
import type { Topic } from '../contract/index.ts';
import type { Clock } from '../timers/clock.ts';

const AT_MOST_EVERY_MS = 100;

/** Passes on the topics of committed changes: the first at once, and then in bundles. */
export class ChangeFeed {
  readonly #clock: Clock;
  readonly #listeners = new Set<(topics: Topic[]) => void>();
  readonly #fresh = new Set<Topic>();
  #cancelWait: (() => void) | null = null;

  constructor(catalog: Catalog, clock: Clock) {
    this.#clock = clock;
    catalog.onChange((topic) => {
      if (this.#listeners.size === 0) return;
      this.#fresh.add(topic);
      this.#cancelWait ??= clock.after(0, () => this.#publish());
    });
  }

  subscribe(listener: (topics: Topic[]) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  close(): void {
    this.#cancelWait?.();
    this.#listeners.clear();
  }

  #publish(): void {
    const topics = [...this.#fresh];
    this.#fresh.clear();
    this.#cancelWait = topics.length > 0 ? this.#clock.after(AT_MOST_EVERY_MS, () => this.#publish()) : null;
    if (topics.length > 0) for (const listener of this.#listeners) listener(topics);
  }
}
