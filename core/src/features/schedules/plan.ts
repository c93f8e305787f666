import { DAY, type AbsenceCause, type CatchUp, type MissReason } from '../../contract/index.ts';
import { lastWithin, listLatest, type Calendar } from './cron/calendar.ts';
import type { Gap } from '../presence/presence.ts';

/** A range is counted over its last ten years at most, and is then marked `atLeast`. */
export const LONGEST_COUNT_MS = 3653 * DAY;

export interface CatchUpPolicy {
  catchUp: CatchUp;
  windowMs: number;
  catchUpMax: number;
}

/** A stretch of time, both ends included, whose occurrences do not run. */
export interface Skipped {
  reason: MissReason;
  from: number;
  to: number;
}

const PASSED_OVER: Record<CatchUp, MissReason> = {
  latest: 'superseded',
  all: 'catch-up-max',
  skip: 'catch-up-skip',
};

/** Decides which of the occurrences from `due` to `now` run. They are chosen from the recent end. */
export function planCatchUp(
  calendar: Calendar,
  { catchUp, windowMs, catchUpMax }: CatchUpPolicy,
  { due, now, graceMs }: { due: number; now: number; graceMs: number },
): { runs: number[]; skipped: Skipped[] } {
  const inWindow = Math.max(due, now - Math.max(windowMs, graceMs));
  const eligible = catchUp === 'skip' ? Math.max(inWindow, now - graceMs) : inWindow;
  const runs = listLatest(calendar, eligible, now, catchUp === 'all' ? catchUpMax : 1);
  const skipped: Skipped[] = [
    { reason: 'outside-window', from: due, to: inWindow - 1 },
    { reason: PASSED_OVER[catchUp], from: inWindow, to: (runs[0] ?? now + 1) - 1 },
  ];
  return { runs, skipped: skipped.filter(({ from, to }) => from <= to) };
}

export interface Range {
  reason: MissReason;
  cause: AbsenceCause | null;
  first: number;
  last: number;
  count: number;
  atLeast: boolean;
}

/** Counts the occurrences of a stretch of time. Null when it has none. */
export function measure(
  calendar: Calendar,
  from: number,
  to: number,
): Omit<Range, 'reason' | 'cause'> | null {
  const first = calendar.next(from - 1);
  const last = first === null ? null : lastWithin(calendar, first, to);
  if (first === null || last === null) return null;
  const atLeast = last - first > LONGEST_COUNT_MS;
  const count = atLeast ? 1 + calendar.count(last - LONGEST_COUNT_MS, last) : calendar.count(first, last);
  return { first, last, count, atLeast };
}

/** Cuts a skipped stretch into ranges with one cause each, leaving out the occurrences that have `fired` already. */
export function toRanges(
  calendar: Calendar,
  { reason, from, to }: Skipped,
  gaps: Gap[],
  fired: Set<number>,
): Range[] {
  const cuts = [
    ...gaps.flatMap((gap) => [gap.from + 1, gap.to + 1]),
    ...[...fired].flatMap((at) => [at, at + 1]),
  ];
  const starts = [from, ...new Set(cuts.filter((cut) => cut > from && cut <= to))].sort((a, b) => a - b);
  return starts.flatMap((start, index) => {
    const counted = fired.has(start) ? null : measure(calendar, start, (starts[index + 1] ?? to + 1) - 1);
    const cause = gaps.find((gap) => gap.from < start && start <= gap.to)?.cause ?? null;
    return counted ? [{ reason, cause, ...counted }] : [];
  });
}
