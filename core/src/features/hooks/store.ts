import type { HookName, Input } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import type { JobFacts } from '../../tasks/command/run-variables.ts';
import type { HookCall } from '../../tasks/hooks/hook-lines.ts';
import { hookOwed } from './events.ts';

/** A hook as it is stored. Its variables are made when it starts, since the data folder may have moved. */
export interface StoredCall extends Omit<HookCall, 'own'> {
  facts?: JobFacts | undefined;
  batch?: string | undefined;
}

export type HookOwner = { jobId: number; passId: null } | { jobId: null; passId: number };

export type OwedHook = HookOwner & { id: number; call: StoredCall };

const INSERT = 'INSERT INTO owed_hooks (job_id, pass_id, name, call) VALUES (:jobId, :passId, :name, :call)';

export function oweHook({ catalog }: QueueContext, owner: HookOwner, call: StoredCall): void {
  catalog.sql(INSERT).run({ ...owner, name: call.name, call: JSON.stringify(call) });
  catalog.emit(hookOwed, undefined);
}

const OLDEST = 'SELECT id, job_id AS jobId, pass_id AS passId, call FROM owed_hooks ORDER BY id LIMIT ?';

export function listOwedHooks({ catalog }: QueueContext, limit: number): OwedHook[] {
  return catalog
    .sql<HookOwner & { id: number; call: string }>(OLDEST)
    .all(limit)
    .map((row) => ({ ...row, call: JSON.parse(row.call) as StoredCall }));
}

export function findOwedHook({ catalog }: QueueContext, jobId: number): HookName | undefined {
  const oldest = 'SELECT name FROM owed_hooks WHERE job_id = ? ORDER BY id LIMIT 1';
  return catalog.sql<HookName>(oldest).pluck().get(jobId);
}

const COUNT = `
  SELECT count(*) AS value FROM owed_hooks
  LEFT JOIN jobs ON jobs.id = owed_hooks.job_id
  LEFT JOIN batches ON batches.name = call ->> 'batch'
  WHERE (:batch IS NULL OR call ->> 'batch' = :batch)
    AND (:queue IS NULL OR :queue IN (jobs.queue, iif(batches.id, coalesce(spec -> 'job' ->> 'queue', :usual), NULL)))`;

export function countOwedHooks({ catalog }: QueueContext, { queue, batch }: Input<'hooks.owed'>): number {
  return catalog.number(COUNT, { queue, batch, usual: DEFAULT_QUEUE }) ?? 0;
}

export function newestOwedId({ catalog }: QueueContext): number {
  return catalog.number('SELECT max(id) AS value FROM owed_hooks') ?? 0;
}

/** Returns false if it was no longer owed. */
export function removeOwedHook({ catalog }: QueueContext, id: number): boolean {
  return catalog.sql('DELETE FROM owed_hooks WHERE id = ?').run(id).changes > 0;
}
