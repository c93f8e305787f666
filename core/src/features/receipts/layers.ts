import type { ReceiptKind } from '../../contract/index.ts';

export interface Interval {
  from: number;
  to: number;
}

export interface Cause {
  kind: ReceiptKind;
  waitedFor: string | null;
}

export type Part = Interval & Cause;

/** The parts of a range that one cause can account for, oldest first. They may reach beyond the range. */
export type Layer = (range: Interval) => Part[];

export const lengthOf = ({ from, to }: Interval): number => to - from;

export const cause = (kind: ReceiptKind, waitedFor: string | null = null): Cause => ({ kind, waitedFor });

export const throughout =
  (what: Cause): Layer =>
  ({ from, to }) => [{ from, to, ...what }];

/** `sorted` has no overlaps. A job can have thousands of runs, so each must not read the whole list. */
export function overlapping<Item extends Interval>(sorted: Item[], { from, to }: Interval): Item[] {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle]?.to ?? Infinity) <= from) low = middle + 1;
    else high = middle;
  }
  while ((sorted[high]?.from ?? Infinity) < to) high += 1;
  return sorted.slice(low, high);
}

/** Covers a range exactly. Each moment goes to the first layer that has it, or else to `rest`. */
export function fill(range: Interval, [layer, ...below]: Layer[], rest: Cause): Part[] {
  if (range.to <= range.from) return [];
  if (!layer) return throughout(rest)(range);
  let at = range.from;
  const parts = layer(range).flatMap((part) => {
    const [from, to] = [Math.max(part.from, at), Math.min(part.to, range.to)];
    if (to <= from) return [];
    const gap = fill({ from: at, to: from }, below, rest);
    at = to;
    return [...gap, { ...part, from, to }];
  });
  return [...parts, ...fill({ from: at, to: range.to }, below, rest)];
}

/** Joins neighbours that have the same cause, and drops what is empty. */
export function joinParts(parts: Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts.filter((each) => lengthOf(each) > 0)) {
    const last = joined.at(-1);
    if (last?.kind === part.kind && last.waitedFor === part.waitedFor) last.to = part.to;
    else joined.push({ ...part });
  }
  return joined;
}
