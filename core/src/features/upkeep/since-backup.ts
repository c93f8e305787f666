import Database from 'better-sqlite3';
import { catalogFile } from '../../catalog/backup-files.ts';
import type { Catalog } from '../../catalog/catalog.ts';
import { toIso, tryOr, type SinceBackup } from '../../contract/index.ts';
import { shownState, type StoredState } from '../../queue/job-state.ts';
import { isJobUnfinished, willAddAgain } from '../restores/restored.ts';

const MAX_NAMED = 100;

interface RanJob {
  id: number;
  name: string;
  state: StoredState;
  ranAt: number;
  workflowId: number | null;
  batch: string | null;
}

// These read only columns that every format has, since the earlier catalog is not migrated.
const RAN_SINCE = `
  SELECT jobs.id, name, state, coalesce(finished_at, max(started_at)) AS ranAt, workflow_id AS workflowId, batch
  FROM runs JOIN jobs ON jobs.id = job_id
  WHERE (runs.id > :lastRunId OR runs.id IN (SELECT value FROM json_each(:openRunIds)))
    AND kind NOT IN ('workflow', 'batch') AND coalesce(outcome, '') NOT IN ('unstarted', 'snoozed')
    AND NOT (state = 'pending' AND runs.id <= :lastRunId)
  GROUP BY jobs.id ORDER BY jobs.id`;

const ADDED_SINCE = `
  SELECT count(*) FROM jobs WHERE id > ? AND finished_at IS NULL AND batch IS NULL AND (workflow_id IS NULL OR kind = 'workflow')`;

function compare(earlier: Database.Database, restored: Catalog): SinceBackup | undefined {
  if (earlier.prepare('SELECT id FROM identity').pluck().get() !== restored.id()) return undefined;
  const lastId = (table: string): number =>
    restored.number('SELECT seq AS value FROM sqlite_sequence WHERE name = ?', table) ?? 0;
  const lastJobId = lastId('jobs');
  const openRunIds = JSON.stringify(restored.sql('SELECT id FROM runs WHERE ended_at IS NULL').pluck().all());

  const since: SinceBackup = { repeated: 0, repeats: [], dropped: 0 };
  for (const job of earlier
    .prepare<object, RanJob>(RAN_SINCE)
    .iterate({ lastRunId: lastId('runs'), openRunIds })) {
    const { id, name, workflowId, batch } = job;
    const waitsAgain = isJobUnfinished(restored, id);
    const willBeAdded = id > lastJobId && willAddAgain(restored, job);
    if (!waitsAgain && !willBeAdded) continue;
    if (++since.repeated > MAX_NAMED) continue;
    const [state, ranAt] = [shownState(job.state), toIso(job.ranAt)];
    since.repeats.push({ name, state, ranAt, jobId: waitsAgain ? id : null, workflowId, batch });
  }
  return { ...since, dropped: earlier.prepare<[number], number>(ADDED_SINCE).pluck().get(lastJobId) ?? 0 };
}

/** Compares the catalog that is about to be set aside with its backup. Undefined if it cannot be read, or is another. */
export function readSinceBackup(home: string, restored: Catalog): SinceBackup | undefined {
  return tryOr(() => {
    const earlier = new Database(catalogFile(home), { readonly: true, fileMustExist: true });
    try {
      return compare(earlier, restored);
    } finally {
      earlier.close();
    }
  }, undefined);
}
