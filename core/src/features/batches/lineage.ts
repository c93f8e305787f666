import { parse } from 'node:path';
import type { QueueContext } from '../../queue/context.ts';
import type { FoundFile } from './listing.ts';
import type { BatchRow } from './store.ts';

// A file system's clock is coarser than the engine's.
const SLACK_MS = 20;

const WAITING_FOR_A_WORKER = `
  SELECT runs.job_id FROM handovers CROSS JOIN runs ON runs.id = run_id WHERE NOT ended AND worker IS NULL`;

const RUNS_AROUND = `
  SELECT * FROM (
    SELECT rel, generation, started_at FROM batch_files INDEXED BY batch_files_by_state
    WHERE batch_id = :id AND state <> 'pending' AND state = 'succeeded' AND finished_at >= :bornAt - ${SLACK_MS}
    ORDER BY finished_at LIMIT 64)
  WHERE started_at <= :bornAt + ${SLACK_MS}
  UNION ALL SELECT rel, generation, started_at FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = :id AND state <> 'pending' AND state = 'running' AND started_at <= :bornAt + ${SLACK_MS}
    AND job_id NOT IN (${WAITING_FOR_A_WORKER})`;

/** `a-small.jpg` and `out/a.jpg` are named after `a.jpg`. `IMG_10.jpg` is not after `IMG_1.jpg`, nor a download's `a (1).jpg`. */
export function isNamedAfter(rel: string, source: string): boolean {
  const [name, stem] = [parse(rel).base.replace(/ \(\d+\)(?=\.\w+$|$)/, ''), parse(source).name];
  if (name !== parse(rel).base && name === parse(source).base) return false;
  const at = name.indexOf(stem);
  return (
    rel.length > source.length && at >= 0 && !(/\d$/.test(stem) && /\d/.test(name.charAt(at + stem.length)))
  );
}

/** 0, unless the file came into being during the run of a file that it is named after: then one more than that one's. */
export function generationOf({ catalog }: QueueContext, batch: BatchRow, file: FoundFile): number {
  // A file that was renamed keeps its time of birth, and only its time of change tells.
  const sources = [file.stats.birthtimeMs, file.stats.ctimeMs]
    .filter((bornAt) => bornAt >= batch.createdAt - SLACK_MS)
    .flatMap((bornAt) =>
      catalog.sql<{ rel: string; generation: number }>(RUNS_AROUND).all({ id: batch.id, bornAt }),
    );
  return Math.max(
    0,
    ...sources.filter(({ rel }) => isNamedAfter(file.rel, rel)).map(({ generation }) => generation + 1),
  );
}
