import { isList } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { LIST_ORDER } from './lists/store.ts';
import type { BatchRow } from './store.ts';

const PER_TRANSACTION = 200;

export interface FileRecord {
  rel: string;
  stamp: string;
  jobId: number;
  finishedAt: number;
}

/**
 * The batch's files for which `condition` holds now, in the order of their paths or of its list, and few enough at a
 * time for one transaction. Each page is a function that reads those for which it still holds. A file that has had
 * another job since is in no page.
 */
export function* pagesInOrder(
  { catalog }: QueueContext,
  { id, spec }: BatchRow,
  condition: string,
): Generator<() => FileRecord[]> {
  const order = isList(spec) ? LIST_ORDER : 'rel';
  const all = `SELECT job_id FROM batch_files WHERE batch_id = :id AND ${condition} ORDER BY ${order}`;
  const jobIds = catalog.sql<number>(all).pluck().all({ id });
  const page = catalog.sql<FileRecord>(`
    SELECT rel, stamp, job_id AS jobId, finished_at AS finishedAt
    FROM json_each(:jobIds) AS given CROSS JOIN batch_files INDEXED BY batch_files_by_job ON job_id = given.value
    WHERE batch_id = :id AND ${condition} ORDER BY given.key`);
  for (let from = 0; from < jobIds.length && catalog.db.open; from += PER_TRANSACTION)
    yield () => page.all({ id, jobIds: JSON.stringify(jobIds.slice(from, from + PER_TRANSACTION)) });
}
