import { formatDuration, SECOND } from '../format/duration.ts';
import { formatCount } from '../format/numbers.ts';
import type { Batch, BatchState } from './models.ts';

export const BATCH_STATE_WORDS: Record<BatchState, string> = {
  scanning: 'Scanning',
  working: 'Working',
  watching: 'Watching',
  paused: 'Paused',
  cancelled: 'Cancelled',
  finished: 'Finished',
};

/** The files whose job has succeeded or failed. */
export function countProcessed({ counts }: Batch): number {
  return counts.succeeded + counts.failed;
}

/** Such as `120 of 3,000`. */
export function formatBatchProgress(batch: Batch): string {
  return `${formatCount(countProcessed(batch))} of ${formatCount(batch.total)}`;
}

/** Such as `42 a minute, 1h 8m left`. Empty when the rate is not known. */
export function formatBatchPace({ perMinute, leftMs }: Batch): string {
  if (perMinute === null || leftMs === null) return '';
  const rate =
    perMinute >= 1
      ? `${formatCount(Math.round(perMinute))} a minute`
      : `${Number((perMinute * 60).toPrecision(2))} an hour`;
  return `${rate}, ${formatDuration(Math.ceil(leftMs / SECOND) * SECOND)} left`;
}
