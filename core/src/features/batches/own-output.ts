import { parse } from 'node:path';
import type { QueueContext } from '../../queue/context.ts';
import type { FoundFile } from './listing.ts';
import type { BatchRow } from './store.ts';

// A file system's clock is coarser than the engine's.
const SLACK_MS = 20;

const WAITING_FOR_A_WORKER = `
  SELECT runs.job_id FROM handovers CROSS JOIN runs ON runs.id = run_id WHERE NOT ended AND worker IS NULL`;

const RUNS_AT_CREATION = `
  SELECT * FROM (
    SELECT rel, generation, started_at FROM batch_files INDEXED BY batch_files_by_state
    WHERE batch_id = :id AND state <> 'pending' AND state = 'succeeded' AND finished_at >= :createdAt - ${SLACK_MS}
    ORDER BY finished_at LIMIT 64)
  WHERE started_at <= :createdAt + ${SLACK_MS}
  UNION ALL SELECT rel, generation, started_at FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = :id AND state <> 'pending' AND state = 'running' AND started_at <= :createdAt + ${SLACK_MS}
    AND job_id NOT IN (${WAITING_FOR_A_WORKER})`;

/**
 * `a-small.jpg` and `out/a.jpg` are named after `a.jpg`. `IMG_10.jpg` is not named after `IMG_1.jpg`, and
 * neither is a download's `a (1).jpg` after `a.jpg`.
 */
export function isNamedAfter(rel: string, source: string): boolean {
  const [name, stem] = [parse(rel).base.replace(/ \(\d+\)(?=\.\w+$|$)/, ''), parse(source).name];
  if (name !== parse(rel).base && name === parse(source).base) return false;
  const at = name.indexOf(stem);
  return (
    rel.length > source.length && at >= 0 && !(/\d$/.test(stem) && /\d/.test(name.charAt(at + stem.length)))
  );
}

/**
 * A file that was created during the run of a file that it is named after is probably that run's output. Its generation
 * is then that file's plus one. Any other file has generation 0.
 */
export function generationOf({ catalog }: QueueContext, batch: BatchRow, file: FoundFile): number {
  // A rename keeps a file's creation time and updates only its ctime, so both are checked.
  const sources = [file.stats.birthtimeMs, file.stats.ctimeMs]
    .filter((createdAt) => createdAt >= batch.createdAt - SLACK_MS)
    .flatMap((createdAt) =>
      catalog.sql<{ rel: string; generation: number }>(RUNS_AT_CREATION).all({ id: batch.id, createdAt }),
    );
  return Math.max(
    0,
    ...sources.filter(({ rel }) => isNamedAfter(file.rel, rel)).map(({ generation }) => generation + 1),
  );
}
