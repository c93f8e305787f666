import { countUnfinished, MINUTE, type Batch, type Progress } from '../../contract/index.ts';
import type { Wait } from '../../queue/context.ts';
import type { QueueRow } from '../../queue/queue-row.ts';
import { IS_RUN_PAUSED_BY_HAND } from '../../queue/runtime/paused-runs.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { ACTIVE_MS } from '../../queue/store/job-reader.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { rateWaitMs } from '../../queue/store/rates.ts';
import { estimateWork, type EndedFile, type RunningFile } from './estimate.ts';
import type { BatchRow } from './store.ts';

const ENDS_READ = 50;
/** With more than this waiting, their sizes even out. */
const SIZES_READ = 100;

/** A stamp begins with the file's size. */
const BYTES = `iif(instr(file.stamp, '@'), CAST(file.stamp AS INTEGER), 0)`;

// A pruned job has no run, and only its file's times are left.
const LATEST_ENDS = `
  SELECT file.finished_at AS endedAt, ${BYTES} AS bytes, file.result IS 'skipped' AS skipped,
         coalesce((SELECT ${ACTIVE_MS} FROM runs WHERE id = (SELECT run_id FROM jobs WHERE id = file.job_id)),
                  max(0, file.finished_at - file.started_at), 0) AS activeMs
  FROM (SELECT * FROM batch_files INDEXED BY batch_files_by_state
        WHERE batch_id = :id AND state <> 'pending' AND state = :state ORDER BY finished_at DESC LIMIT ${ENDS_READ}) AS file
  WHERE file.command_id = (SELECT command_id FROM batches WHERE id = :id)`;

// A file that was handed over still waits, until a worker takes it.
const STARTED = `
  SELECT runs.id AS runId, runs.started_at AS startedAt, runs.progress, ${BYTES} AS bytes,
         (SELECT ${IS_RUN_PAUSED_BY_HAND} FROM jobs WHERE jobs.id = file.job_id) AS byHand
  FROM batch_files AS file INDEXED BY batch_files_by_state
  JOIN runs ON runs.job_id = file.job_id AND runs.ended_at IS NULL
  WHERE file.batch_id = ? AND file.state <> 'pending' AND file.state = 'running'
    AND (runs.worker IS NOT NULL OR NOT EXISTS (SELECT 1 FROM handovers WHERE run_id = runs.id))`;

const WAITING_SIZES = `
  SELECT ${BYTES} AS bytes FROM jobs INDEXED BY jobs_by_batch
  JOIN batch_files AS file INDEXED BY batch_files_by_job ON file.job_id = jobs.id
  WHERE jobs.batch = ? AND jobs.state = 'pending' ORDER BY jobs.id LIMIT ${SIZES_READ}`;

type Started = RunningFile & { isPaused: boolean; holdsSlot: boolean };

function readEnded({ context }: Runtime, id: number): EndedFile[] {
  const latest = context.catalog.sql<Omit<EndedFile, 'didItsWork'> & { skipped: number }>(LATEST_ENDS);
  return ['succeeded', 'failed']
    .flatMap((state) =>
      latest
        .all({ id, state })
        .map(({ skipped, ...file }) => ({ ...file, didItsWork: state === 'succeeded' && !skipped })),
    )
    .sort((a, b) => b.endedAt - a.endedAt)
    .slice(0, ENDS_READ);
}

function shareOf(progress: Progress | null): number {
  return progress?.total ? Math.max(0, Math.min(1, progress.done / progress.total)) : 0;
}

function readStarted({ context, runner }: Runtime, id: number): Started[] {
  return context.catalog
    .sql<{ runId: number; startedAt: number; progress: string | null; bytes: number; byHand: number }>(
      STARTED,
    )
    .all(id)
    .map(({ runId, startedAt, progress, bytes, byHand }) => {
      const run = runner.find(runId);
      const sinceStartMs = run?.registration.kept ? 0 : Math.max(0, context.now() - startedAt);
      return {
        bytes,
        activeMs: run?.live?.activeMs ?? sinceStartMs,
        share: shareOf(run?.progress ?? (JSON.parse(progress ?? 'null') as Progress | null)),
        isPaused: run?.paused ?? byHand === 1,
        holdsSlot: !run?.hasFreedSlot,
      };
    });
}

/** How many of its files run at once. While the rest wait their turn, that is as many as run now. */
function countSlots(
  row: BatchRow,
  queue: QueueRow | undefined,
  started: Started[],
  wait: Wait | null,
): number {
  if (row.spec.job.lock?.length) return 1;
  const taken = started.filter(({ holdsSlot }) => holdsSlot).length;
  if (!queue || queue.remote !== null) return Math.max(1, taken);
  return wait?.reason === 'slot' && taken > 0 ? Math.min(taken, queue.concurrency) : queue.concurrency;
}

export type BatchProgress = Pick<Batch, 'pausedFiles' | 'partlyDone' | 'perMinute' | 'leftMs'>;

/** How far a batch's unfinished files are, and how long they will take. `wait` is that of a pending job. */
export function measureProgress(runtime: Runtime, row: BatchRow, wait: Wait | null): BatchProgress {
  const left = countUnfinished(row);
  if (left === 0) return { pausedFiles: 0, partlyDone: 0, perMinute: null, leftMs: null };
  const { context } = runtime;
  const running = readStarted(runtime, row.id);
  const waiting = Math.max(0, left - running.length);
  const readsSizes = waiting === row.pending && waiting <= SIZES_READ;
  const sizes = readsSizes ? context.catalog.sql<{ bytes: number }>(WAITING_SIZES).all(row.name) : null;
  const queue = findQueue(context, row.queue);
  const estimate = estimateWork({
    ended: readEnded(runtime, row.id),
    running,
    waiting,
    waitingBytes: sizes && sizes.map(({ bytes }) => bytes),
    slots: countSlots(row, queue, running, wait),
  });
  const ratedMs = queue ? rateWaitMs(context, queue, row.pending) : 0;
  const { perMinute, leftMs } =
    ratedMs > (estimate.leftMs ?? 0)
      ? {
          perMinute: estimate.perMinute && Math.min(estimate.perMinute, (row.pending * MINUTE) / ratedMs),
          leftMs: ratedMs,
        }
      : estimate;
  return {
    pausedFiles: running.filter(({ isPaused }) => isPaused).length,
    partlyDone: running.reduce((total, { share }) => total + share, 0),
    perMinute,
    leftMs: leftMs === null ? null : Math.min(Math.round(leftMs), Number.MAX_SAFE_INTEGER),
  };
}
