import { toIso, type JobDetail, type JournalEvent } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';

const WRITE = `
  INSERT INTO journal (job_id, last_run_id, during_run, at, event, note)
  SELECT id, run_id, state = 'running', ?, ?, ? FROM jobs WHERE id = ?`;

export function writeJournal(
  context: QueueContext,
  jobId: number,
  event: JournalEvent,
  note: string | null,
): void {
  context.catalog.sql(WRITE).run(context.now(), event, note, jobId);
  context.catalog.mark('jobs');
}

// Around each run the order is: its start, lines written during it, its end, lines written after it.
const READ = `
  SELECT created_at AS at, 'added' AS event, NULL AS note, 0 AS run, 0 AS step, 0 AS id FROM jobs WHERE id = :jobId
  UNION ALL SELECT started_at, 'started', 'Attempt ' || attempt || coalesce(', on ' || worker, ''), id, 0, 0 FROM runs WHERE job_id = :jobId
  UNION ALL SELECT ended_at, outcome, reason, id, 2, 0 FROM runs WHERE job_id = :jobId AND ended_at IS NOT NULL
  UNION ALL SELECT at, event, note, coalesce(last_run_id, 0), iif(during_run, 1, 3), id FROM journal WHERE job_id = :jobId
  ORDER BY run, step, id`;

export function readJournal({ catalog }: QueueContext, jobId: number): JobDetail['journal'] {
  return catalog
    .sql<{ at: number; event: JournalEvent; note: string | null }>(READ)
    .all({ jobId })
    .map(({ at, event, note }) => ({ at: toIso(at), event, note }));
}
