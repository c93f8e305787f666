import type { Calendar } from '../calendar/calendar.ts';
import { DAY_S, type OffsetSpan, type Zone } from '../calendar/zone.ts';
import { countMatches, nextMatch, type Pattern } from './pattern.ts';

/**
 * `from` is the instant of a span at which wall times begin to count. `runsAtStart` is set when the clocks jumped
 * forward over a matching time, which then runs at the first instant of the span.
 */
function spanStart(
  pattern: Pattern,
  zone: Zone,
  { from, offset }: OffsetSpan,
): { from: number; runsAtStart: boolean } {
  if (pattern.followsClock) return { from, runsAtStart: false };
  const before = zone.spanAt(from - 1);
  if (offset > before.offset) {
    // If the first instant matches the pattern too, it must not be counted twice.
    const skipped = countMatches(pattern, from + before.offset, from + offset) > 0;
    return { from, runsAtStart: skipped && countMatches(pattern, from + offset, from + offset + 1) === 0 };
  }
  // A repeated hour does not run again, even when its second pass extends past midnight UTC into this span.
  const repeatedUntil = before.from + zone.spanAt(before.from - 1).offset - before.offset;
  return { from: Math.max(from + before.offset - offset, repeatedUntil), runsAtStart: false };
}

function next(pattern: Pattern, zone: Zone, after: number): number | null {
  for (let at = Math.floor(after / 1000) + 1; ;) {
    const span = zone.spanAt(at);
    const { from, runsAtStart } = spanStart(pattern, zone, span);
    if (runsAtStart && at === span.from) return at * 1000;

    const wall = nextMatch(pattern, Math.max(at, from) + span.offset);
    if (wall === null) return null;
    if (wall - span.offset < span.until) return (wall - span.offset) * 1000;
    // Offsets are under a day, so months with no match are skipped without looking up their offsets.
    const upcoming = nextMatch(pattern, span.until - DAY_S) ?? wall;
    at = Math.max(span.until, upcoming - DAY_S);
  }
}

function count(pattern: Pattern, zone: Zone, fromMs: number, toMs: number): number {
  const until = Math.floor(toMs / 1000) + 1;
  let total = 0;
  for (let at = Math.ceil(fromMs / 1000); at < until;) {
    const span = zone.spanAt(at);
    const { from, runsAtStart } = spanStart(pattern, zone, span);
    if (runsAtStart && at === span.from) total += 1;
    total += countMatches(
      pattern,
      Math.max(at, from) + span.offset,
      Math.min(until, span.until) + span.offset,
    );
    at = span.until;
  }
  return total;
}

/** cron-parser's own `next()` runs a job twice when clocks go back, so wall times are mapped to instants here. */
export function cronCalendar(pattern: Pattern, zone: Zone): Calendar {
  return { next: (after) => next(pattern, zone, after), count: (from, to) => count(pattern, zone, from, to) };
}
