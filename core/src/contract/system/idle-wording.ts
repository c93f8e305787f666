import type { Batch, BatchState } from '../batches/models.ts';
import { formatDuration, SECOND } from '../format/duration.ts';
import type { OnReturn } from './engine-models.ts';
import type { IdleDrain, IdleDrainEnd } from './idle-models.ts';
import { formatCount } from '../format/wording.ts';

export const ON_RETURN_WORDS: Record<OnReturn, string> = {
  pause: 'Pause running jobs until the next lull',
  finish: 'Let running jobs finish',
  interrupt: 'End running jobs, and start them again in the next lull',
};

const IDLE_DRAIN_ENDS: Record<IdleDrainEnd, string> = {
  drained: 'Nothing more was ready.',
  returned: 'Yielded when the machine was used again.',
  unplugged: 'Yielded when the machine was unplugged.',
  paused: 'Ended by a pause.',
  stopped: 'Ended when Lull stopped.',
  crashed: 'Ended by a crash.',
};

export function describeIdleDrain({ completed, failed, retried, yielded, stopped }: IdleDrain): string {
  const counts = Object.entries({
    completed,
    failed,
    'to be retried': retried,
    'left for the next lull': yielded,
  })
    .filter(([, count]) => count > 0)
    .map(([words, count]) => `${formatCount(count)} ${words}`);
  return `${counts.join(', ') || 'No job finished'}. ${stopped ? IDLE_DRAIN_ENDS[stopped] : 'Still going.'}`;
}

export const BATCH_STATE_WORDS: Record<BatchState, string> = {
  scanning: 'Scanning',
  working: 'Working',
  watching: 'Watching',
  paused: 'Paused',
  cancelled: 'Cancelled',
  finished: 'Finished',
};

/** Such as `120 of 3,000`. */
export function formatBatchProgress({ counts, total }: Batch): string {
  return `${formatCount(counts.succeeded + counts.failed)} of ${formatCount(total)}`;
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
