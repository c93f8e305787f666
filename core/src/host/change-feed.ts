import type { Catalog } from '../catalog/catalog.ts';
import type { Topic } from '../contract/index.ts';
import type { Clock } from '../timers/clock.ts';

const AT_MOST_EVERY_MS = 100;

/** Publishes the topics of committed changes: the first at once, and later ones in batches. */
export class ChangeFeed {
  readonly #clock: Clock;
  readonly #listeners = new Set<(topics: Topic[]) => void>();
  readonly #unpublished = new Set<Topic>();
  #cancelWait: (() => void) | null = null;

  constructor(catalog: Catalog, clock: Clock) {
    this.#clock = clock;
    catalog.onChange((topic) => {
      if (this.#listeners.size === 0) return;
      this.#unpublished.add(topic);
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
    const topics = [...this.#unpublished];
    this.#unpublished.clear();
    this.#cancelWait = topics.length > 0 ? this.#clock.after(AT_MOST_EVERY_MS, () => this.#publish()) : null;
    if (topics.length > 0) for (const listener of this.#listeners) listener(topics);
  }
}
