import { formatDuration, SECOND } from '../format/duration.ts';
import { formatCount, plural } from '../format/numbers.ts';
import type { Batch, BatchHealth, BatchState } from './models.ts';

const STATE_WORDS: Record<BatchState, string> = {
  scanning: 'Scanning',
  working: 'Working',
  watching: 'Watching',
  paused: 'Paused',
  cancelled: 'Cancelled',
  finished: 'Finished',
};

const ENDED_WORDS: Record<BatchHealth, string> = {
  'folder-missing': 'Folder missing',
  failed: 'Failed',
  incomplete: 'Incomplete',
  outdated: 'Command changed',
  ok: STATE_WORDS.finished,
};

/** A batch that has nothing left to run is called finished only if all its files are done with its present command. */
export function describeBatchState({ state, health }: Pick<Batch, 'state' | 'health'>): string {
  if (health === 'folder-missing') return ENDED_WORDS[health];
  return state === 'finished' ? ENDED_WORDS[health] : STATE_WORDS[state];
}

/** The files that are done with the present command, such as `120 of 3,000`. */
export function formatBatchProgress({ done, total }: Batch): string {
  return `${formatCount(done)} of ${formatCount(total)}`;
}

/** For a job that is `replaced`. */
export const REPLACED_WORDS = 'its file has a newer job, or has left the batch';

/** What a retry did. */
export function describeBatchRetry({ retried, gone }: { retried: number; gone: number }): string {
  const added = retried > 0 && `Added ${plural(retried, 'job')} for the files that failed.`;
  const left =
    gone > 0 && `${plural(gone, 'failed file')} no longer existed. Another pass finds any that were renamed.`;
  return [added, left].filter(Boolean).join(' ') || 'No file has failed.';
}

export function describeEarlier(count: number): string {
  return `${plural(count, 'file was', 'files were')} done with an earlier command`;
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
