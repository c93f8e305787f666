import type { QueueContext } from '../context.ts';

const REPLACE_RUNNING = `
  UPDATE jobs INDEXED BY jobs_by_state SET replaced_by = :id
  WHERE state = 'running' AND (kind, dedup_key) = (SELECT kind, dedup_key FROM jobs WHERE id = :id)`;

/**
 * Makes this job replace the running ones with its key. They finish their run, but do not start another, which could
 * come after the newer job and undo its work.
 */
export function replaceRunning({ catalog }: QueueContext, id: number): void {
  catalog.sql(REPLACE_RUNNING).run({ id });
}

export function findReplacement({ catalog }: QueueContext, id: number): number | null {
  return catalog.number('SELECT replaced_by AS value FROM jobs WHERE id = ?', id);
}
