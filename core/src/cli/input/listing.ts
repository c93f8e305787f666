import { formatCount, MAX_PAGE, type Page } from '../../contract/index.ts';
import { printNote } from '../output/printing.ts';

export interface ListOptions {
  limit: number;
  all?: boolean;
}

export function noteTruncated(shown: number): void {
  printNote(`The list is cut at ${formatCount(shown)}. For more, use --limit N or --all.`);
}

export async function readPages<Item>(
  { limit, all }: ListOptions,
  read: (paging: { limit: number; cursor?: number }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const wanted = all ? Infinity : limit;
  const items: Item[] = [];
  let cursor: number | null | undefined;
  while (cursor !== null && items.length < wanted) {
    const page = await read({ limit: Math.min(wanted - items.length, MAX_PAGE), cursor });
    items.push(...page.items);
    cursor = page.next;
  }
  if (cursor !== null) noteTruncated(items.length);
  return items;
}

export function limitList<Item>({ limit, all }: ListOptions, items: Item[]): Item[] {
  if (all || items.length <= limit) return items;
  noteTruncated(limit);
  return items.slice(0, limit);
}
