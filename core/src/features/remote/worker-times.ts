import { SECOND } from '../../contract/index.ts';
import type { StoredEnding } from '../../queue/outcome.ts';

/** Clocks that are set well still differ a little, and so does a measured skew. */
const SLACK_MS = 10 * SECOND;

interface WorkerReport {
  /** By the worker's clock, as is a snooze's `until`. */
  startedAt: number;
  endedAt: number;
  ending: StoredEnding;
}

interface EngineTimes {
  handedOverAt: number;
  now: number;
  /** How far the worker's clock is known to be ahead. */
  aheadMs: number;
}

/**
 * Moves a report to the engine's clock. Its spans are kept. Times that cannot be true show a wrong clock, and the run
 * then counts as just ended, so that no wait after it is cut short.
 */
export function toEngineTimes(
  report: WorkerReport,
  { handedOverAt, now, aheadMs }: EngineTimes,
): WorkerReport {
  const tookMs = Math.max(0, report.endedAt - report.startedAt);
  const reportedStart = report.startedAt - aheadMs;
  const isPossible = reportedStart >= handedOverAt - SLACK_MS;
  const endedAt = isPossible ? Math.min(Math.max(reportedStart, handedOverAt) + tookMs, now) : now;
  const { ending } = report;
  return {
    startedAt: Math.min(Math.max(handedOverAt, endedAt - tookMs), endedAt),
    endedAt,
    ending: ending.type === 'snooze' ? { ...ending, until: endedAt + ending.until - report.endedAt } : ending,
  };
}
