import type { Page } from '../contract/index.ts';

/** Makes a page from a read of one item more than the limit. */
export function toPage<Item extends { id: number }>(items: Item[], limit: number): Page<Item> {
  return { items: items.slice(0, limit), next: items.length > limit ? (items[limit - 1]?.id ?? null) : null };
}
