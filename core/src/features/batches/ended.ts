import type { JobState } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { ANNOUNCE, selectBatches, type BatchRow } from './store.ts';

const ENDED_SINCE = `
  SELECT 1 AS value FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = ? AND state <> 'pending' AND state = ? AND finished_at > ? LIMIT 1`;

/** Returns the batches whose end is worth a notice, each end only once. */
export function takeEndedBatches(context: QueueContext): BatchRow[] {
  const { catalog } = context;
  const idle = selectBatches(context, `announce > 0 AND state = 'active' AND pending + running = 0`);
  return idle.filter(({ id, scanning, announce, announcedAt }) => {
    if (scanning) return false;
    catalog.sql('UPDATE batches SET announce = 0, announced_at = ? WHERE id = ?').run(context.now(), id);
    const any = (state: JobState): boolean => catalog.number(ENDED_SINCE, id, state, announcedAt) !== null;
    // A watched or repeated batch that went well is routine.
    return any('failed') || (announce === ANNOUNCE.always && any('succeeded'));
  });
}
