import { parseCron } from './cron.ts';
import { countMatches, DAY_S, nextMatch, type Pattern } from './wall-time.ts';
import { Zone, type Stretch } from './zone.ts';

/** The instants at which a schedule falls due, in epoch milliseconds. */
export interface Calendar {
  /** The first occurrence strictly after `after`. */
  next: (after: number) => number | null;
  /** Both ends are included. */
  count: (from: number, to: number) => number;
}

const NEVER: Calendar = { next: () => null, count: () => 0 };

/** Where in a stretch the matching of wall times starts, and whether its first instant stands in for a gap. */
function enter(pattern: Pattern, zone: Zone, { from, offset }: Stretch): { from: number; standsIn: boolean } {
  if (pattern.followsClock) return { from, standsIn: false };
  const before = zone.stretchAt(from - 1);
  if (offset > before.offset) {
    // The first instant is counted by itself if it matches anyway.
    const skipped = countMatches(pattern, from + before.offset, from + offset) > 0;
    return { from, standsIn: skipped && countMatches(pattern, from + offset, from + offset + 1) === 0 };
  }
  // A repeated hour is not run again, also where its second pass reaches past midnight UTC into this stretch.
  const repeatedUntil = before.from + zone.stretchAt(before.from - 1).offset - before.offset;
  return { from: Math.max(from + before.offset - offset, repeatedUntil), standsIn: false };
}

function next(pattern: Pattern, zone: Zone, after: number): number | null {
  for (let at = Math.floor(after / 1000) + 1; ;) {
    const stretch = zone.stretchAt(at);
    const { from, standsIn } = enter(pattern, zone, stretch);
    if (standsIn && at === stretch.from) return at * 1000;

    const wall = nextMatch(pattern, Math.max(at, from) + stretch.offset);
    if (wall === null) return null;
    if (wall - stretch.offset < stretch.until) return (wall - stretch.offset) * 1000;
    // Offsets are under a day, so empty months are crossed without asking for theirs.
    const upcoming = nextMatch(pattern, stretch.until - DAY_S) ?? wall;
    at = Math.max(stretch.until, upcoming - DAY_S);
  }
}

function count(pattern: Pattern, zone: Zone, fromMs: number, toMs: number): number {
  const until = Math.floor(toMs / 1000) + 1;
  let total = 0;
  for (let at = Math.ceil(fromMs / 1000); at < until;) {
    const stretch = zone.stretchAt(at);
    const { from, standsIn } = enter(pattern, zone, stretch);
    if (standsIn && at === stretch.from) total += 1;
    total += countMatches(
      pattern,
      Math.max(at, from) + stretch.offset,
      Math.min(until, stretch.until) + stretch.offset,
    );
    at = stretch.until;
  }
  return total;
}

/** cron-parser's own `next()` runs a job twice when clocks go back, so wall times are mapped to instants here. */
export function calendarOf(cron: string, zoneName: string): Calendar {
  const { pattern } = parseCron(cron);
  const zone = Zone.named(zoneName);
  if (!pattern) return NEVER;
  return { next: (after) => next(pattern, zone, after), count: (from, to) => count(pattern, zone, from, to) };
}

/** A calendar that begins at `first`, which counts as an occurrence even if the rest does not have it. */
export function startingAt(first: number, rest: Calendar = NEVER): Calendar {
  return {
    next: (after) => (after < first ? first : rest.next(after)),
    count: (from, to) => Number(from <= first && first <= to) + rest.count(Math.max(from, first + 1), to),
  };
}

/** The last occurrence from `from` to `to`. It looks back in growing leaps, and then halves the distance. */
export function lastWithin(calendar: Calendar, from: number, to: number): number | null {
  const firstFrom = (start: number): number | null => {
    const found = calendar.next(start - 1);
    return found !== null && found <= to ? found : null;
  };
  let last: number | null = null;
  let emptyFrom = to + 1;
  for (let leap = 1000; last === null; leap *= 4) {
    if (emptyFrom <= from) return null;
    const start = Math.max(from, emptyFrom - leap);
    last = firstFrom(start);
    if (last === null) emptyFrom = start;
  }
  while (firstFrom(last + 1) !== null) {
    const middle: number = Math.ceil((last + emptyFrom) / 2);
    const found = firstFrom(middle);
    if (found === null) emptyFrom = middle;
    else last = found;
  }
  return last;
}

/** Up to `limit` occurrences from `from` to `to`, the earliest first. */
export function listWithin(calendar: Calendar, from: number, to: number, limit: number): number[] {
  const found: number[] = [];
  for (
    let at = calendar.next(from - 1);
    at !== null && at <= to && found.length < limit;
    at = calendar.next(at)
  )
    found.push(at);
  return found;
}

/** The last `limit` occurrences from `from` to `to`, the earliest first. */
export function listLatest(calendar: Calendar, from: number, to: number, limit: number): number[] {
  const found: number[] = [];
  while (found.length < limit) {
    const at = lastWithin(calendar, from, (found.at(-1) ?? to + 1) - 1);
    if (at === null) break;
    found.push(at);
  }
  return found.reverse();
}
