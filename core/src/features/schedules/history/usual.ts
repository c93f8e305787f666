// What is usual for a schedule, and what is far from it. Every list of values is newest first.
import {
  figure,
  SECOND,
  type Figure,
  type Figures,
  type Slowdown,
  type Unusual,
} from '../../../contract/index.ts';

/** Three weeks of a daily schedule, in which a weekly long run comes three times and so is not unusual. */
const USUAL_RUNS = 21;
const FEWEST_FOR_USUAL = 3;
const FEWEST_TO_JUDGE = 5;

/** A smaller difference is never remarked on, whatever its ratio. */
const LEAST_DIFFERENCE: Record<Figure, number> = {
  durationMs: 2 * SECOND,
  cpuMs: 2 * SECOND,
  peakBytes: 50 * 1024 ** 2,
};

const FAR = { above: 2, below: 1 / 4, spreads: 4, alikeWithin: 1.25, alikeRuns: 3 };
const SLOWED = { latest: 3, earlier: 30, ratio: 1.25, spreads: 2 };

/** How many days of successes `findSlowdown` can use. */
export const SLOWDOWN_DAYS = SLOWED.latest + SLOWED.earlier;

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return Math.round(((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2);
}

/** The median distance from the median, which a few wild runs do not widen. */
const spreadOf = (values: number[], centre: number): number =>
  median(values.map((value) => Math.abs(value - centre)));

const valuesOf = (successes: Figures[], name: Figure): number[] =>
  successes.flatMap((run) => run[name] ?? []);

export function findUsual(successes: Figures[]): Figures {
  const usualOf = (name: Figure): number | null => {
    const values = valuesOf(successes.slice(0, USUAL_RUNS), name);
    return values.length < FEWEST_FOR_USUAL ? null : median(values);
  };
  return { durationMs: usualOf('durationMs'), cpuMs: usualOf('cpuMs'), peakBytes: usualOf('peakBytes') };
}

/** Compares a run with the successes before it. A success that is far too short may have done nothing. A failure often is. */
export function findUnusual(run: Figures, hasSucceeded: boolean, earlierSuccesses: Figures[]): Unusual[] {
  return figure.options.flatMap((name) => {
    const [value, values] = [run[name], valuesOf(earlierSuccesses.slice(0, USUAL_RUNS), name)];
    if (value === null || values.length < FEWEST_TO_JUDGE) return [];
    const usual = median(values);
    const isAbove = value >= usual * FAR.above;
    const isBelow = name === 'durationMs' && hasSucceeded && value <= usual * FAR.below;
    const least = Math.max(LEAST_DIFFERENCE[name], FAR.spreads * spreadOf(values, usual));
    const alike = values.filter((other) =>
      isAbove ? other * FAR.alikeWithin >= value : other <= value * FAR.alikeWithin,
    );
    const isFar = (isAbove || isBelow) && Math.abs(value - usual) >= least && alike.length < FAR.alikeRuns;
    return isFar ? { figure: name, value, usual } : [];
  });
}

/**
 * Compares the latest three durations with the older half of the thirty before them, so that a steady creep shows as
 * well as a step. Until there are enough days it goes by all the runs that are kept, which may span only hours.
 */
export function findSlowdown(successes: Figures[], days: Figures[]): Slowdown | null {
  const values = [days.slice(0, SLOWDOWN_DAYS), successes]
    .map((series) => valuesOf(series, 'durationMs'))
    .find(({ length }) => length >= SLOWED.latest + FEWEST_TO_JUDGE);
  if (!values) return null;
  const [latest, earlier] = [values.slice(0, SLOWED.latest), values.slice(SLOWED.latest)];
  const before = earlier.slice(-Math.max(FEWEST_TO_JUDGE, Math.ceil(earlier.length / 2)));
  const [fromMs, toMs] = [Math.max(1, median(before)), median(latest)];
  const least = Math.max(
    LEAST_DIFFERENCE.durationMs,
    fromMs * (SLOWED.ratio - 1),
    SLOWED.spreads * spreadOf(before, fromMs),
  );
  if (Math.min(...latest) - fromMs < least) return null;
  return { ratio: Number((toMs / fromMs).toFixed(2)), fromMs, toMs };
}
