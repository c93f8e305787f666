import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Catalog } from '../../../catalog/catalog.ts';
import { toIso, type PastRun, type ScheduleTrend } from '../../../contract/index.ts';
import { readVersion, selectMeasuredDays, selectRuns, type RunRow } from './store.ts';
import { findSlowdown, findUnusual, findUsual, SLOWDOWN_DAYS } from './usual.ts';

/** A schedule can be edited to start another kind of work, whose figures mean something else. */
const successesLike = (run: RunRow | undefined, runs: RunRow[]): RunRow[] =>
  runs.filter(({ result, measured }) => result !== 'failed' && measured === run?.measured);

/** A pass lasts as long as its files make it, so a long one says nothing. */
const isComparable = (run: RunRow | undefined): boolean => run?.measured !== 'pass';

/** `earlier` are the runs before it, newest first. */
export function presentRun(run: RunRow, earlier: RunRow[]): PastRun {
  const unusual = isComparable(run)
    ? findUnusual(run, run.result !== 'failed', successesLike(run, earlier))
    : [];
  return { ...run, endedAt: toIso(run.endedAt), unusual };
}

function computeTrend(catalog: Catalog, scheduleId: number): ScheduleTrend {
  const runs = selectRuns(catalog, scheduleId);
  const [last, ...earlier] = runs;
  const successes = successesLike(last, runs);
  return {
    lastRun: last ? presentRun(last, earlier) : null,
    usual: findUsual(successes),
    slowdown: isComparable(last)
      ? findSlowdown(successes, selectMeasuredDays(catalog, scheduleId, SLOWDOWN_DAYS))
      : null,
  };
}

interface KnownTrend {
  version: string | undefined;
  trend: ScheduleTrend;
}

// A list that is sorted by a trend needs that of every schedule, each time that any job changes.
const known = new WeakMap<Catalog, Map<number, KnownTrend>>();

export function readTrend(catalog: Catalog, scheduleId: number): ScheduleTrend {
  const version = readVersion(catalog, scheduleId);
  const trends = known.get(catalog) ?? new Map<number, KnownTrend>();
  const kept = trends.get(scheduleId);
  if (kept && kept.version === version) return kept.trend;
  const trend = computeTrend(catalog, scheduleId);
  // A transaction may be rolled back, and its number given to another run.
  if (!catalog.db.inTransaction) known.set(catalog, trends.set(scheduleId, { version, trend }));
  return trend;
}

const TRENDS_PER_TURN = 25;

/** Call this before reading every trend. After a start none is known, and reading them in one turn would stall the engine. */
export async function prepareTrends(catalog: Catalog): Promise<void> {
  const ids = catalog.sql<number>('SELECT id FROM schedules').pluck().all();
  for (const [index, id] of ids.filter((each) => !known.get(catalog)?.has(each)).entries()) {
    if (index % TRENDS_PER_TURN === TRENDS_PER_TURN - 1) await nextTurn();
    readTrend(catalog, id);
  }
}
