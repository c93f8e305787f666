import { UNFINISHED_STATES, type JobState } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { NOTIFY_ON_END, selectBatches, type BatchRow } from './store.ts';

const ENDED_SINCE = `
  SELECT 1 AS value FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = ? AND state <> 'pending' AND state = ? AND finished_at > ? LIMIT 1`;

/** Returns the batches that have ended and need a notice. Each end is returned only once. */
export function takeEndedBatches(context: QueueContext): BatchRow[] {
  const { catalog } = context;
  const unfinished = UNFINISHED_STATES.join(' + ');
  const ended = selectBatches(context, `announce > 0 AND state = 'active' AND ${unfinished} = 0`);
  return ended.filter(({ id, scanning, announce, announcedAt }) => {
    if (scanning) return false;
    catalog.sql('UPDATE batches SET announce = 0, announced_at = ? WHERE id = ?').run(context.now(), id);
    const any = (state: JobState): boolean => catalog.number(ENDED_SINCE, id, state, announcedAt) !== null;
    // A watched or repeated batch with no failures needs no notice.
    return any('failed') || (announce === NOTIFY_ON_END.always && any('succeeded'));
  });
}
