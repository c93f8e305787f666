import { describeEnding, describeRefused, itemNoun, plural, type Attention } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { dismissFailuresOf } from '../../queue/store/failures.ts';
import { batchDismissed } from './events.ts';
import { describeFailedFile } from './failed-file.ts';
import { countRefusals, requireBatch, selectBatches, type BatchRow } from './store.ts';
import { tallyBatch } from './tally.ts';
import { describeBatchWarning, pauseWordOf } from './warning.ts';

export interface BatchAttention {
  /** `batch-stopped`: its folder is missing, Lull has paused it, or it has refused files. */
  type: 'batch-stopped' | 'batch-failed';
  cause?: Attention['cause'];
  batch: string;
  /** Its latest failed job. */
  jobId: number | null;
  message: string;
}

const OPEN_FAILURES = `
  SELECT count(*) AS total, max(id) AS jobId FROM jobs INDEXED BY jobs_undismissed
  WHERE state = 'failed' AND dismissed = 0 AND schedule IS NULL AND batch = ?`;

const PRUNED_FAILURES = `
  SELECT count(*) AS value FROM batches CROSS JOIN batch_files INDEXED BY batch_files_by_state ON batch_id = batches.id
  WHERE batches.id = ? AND failures_pruned AND batch_files.state <> 'pending' AND batch_files.state = 'failed'
    AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.id = job_id)`;

/** The newest of a batch's failed jobs that is not dismissed. */
export const findOpenFailure = ({ catalog }: QueueContext, batch: string): number | null =>
  catalog.sql<{ jobId: number | null }>(OPEN_FAILURES).get(batch)?.jobId ?? null;

function listStopped(context: QueueContext): BatchAttention[] {
  const stopped = ({ name }: BatchRow, cause: Attention['cause'], message: string): BatchAttention[] => [
    { type: 'batch-stopped', cause, batch: name, jobId: null, message },
  ];
  const missing = selectBatches(
    context,
    `state <> 'trial' AND folder_missing_at IS NOT NULL AND NOT missing_dismissed`,
  );
  const paused = selectBatches(context, 'warning IS NOT NULL AND NOT warning_dismissed');
  return [
    ...missing.flatMap((row) => {
      const { health, done, total } = tallyBatch(context, row);
      if (health !== 'folder-missing') return [];
      const noun = itemNoun(row.spec);
      const left = total > done ? ` ${plural(total - done, `${noun} is`, `${noun}s are`)} not done.` : '';
      return stopped(row, 'folder-missing', `Its folder ${row.spec.folder} is missing.${left}`);
    }),
    ...paused.flatMap((row) =>
      row.warning
        ? stopped(row, pauseWordOf(row.warning), describeBatchWarning(row.warning, row.failed > 0))
        : [],
    ),
  ];
}

function listFailing(context: QueueContext): BatchAttention[] {
  const { catalog } = context;
  return selectBatches(context, `state <> 'trial' AND failed > 0 ORDER BY id DESC`).flatMap(
    ({ id, name, spec }) => {
      const open = catalog.sql<{ total: number; jobId: number | null }>(OPEN_FAILURES).get(name);
      const total = (open?.total ?? 0) + (catalog.number(PRUNED_FAILURES, id) ?? 0);
      const file = describeFailedFile(context, open?.jobId ?? null);
      const which = file ? ` ${total > 1 ? 'The latest is ' : ''}${describeEnding(file)}` : '';
      const message = `${plural(total, itemNoun(spec))} failed.${which}`;
      return total === 0
        ? []
        : [{ type: 'batch-failed' as const, batch: name, jobId: open?.jobId ?? null, message }];
    },
  );
}

// A count, since each scan lists the refusals anew.
const DISMISSED_REFUSALS = 'SELECT refusals_dismissed AS value FROM batches WHERE id = ?';

function listRefusing(context: QueueContext): BatchAttention[] {
  return selectBatches(context, `state <> 'trial' AND spec -> 'job' ->> 'out' IS NOT NULL`).flatMap((row) => {
    const { refused } = countRefusals(context, row);
    if (refused <= (context.catalog.number(DISMISSED_REFUSALS, row.id) ?? 0)) return [];
    const message = describeRefused(refused, itemNoun(row.spec));
    return [
      { type: 'batch-stopped' as const, cause: 'refused' as const, batch: row.name, jobId: null, message },
    ];
  });
}

/** The batches that need the user, with at most one item of each type for a batch. */
export function listBatchAttention(context: QueueContext): BatchAttention[] {
  const stopped = new Map(
    [...listStopped(context), ...listRefusing(context)].toReversed().map((item) => [item.batch, item]),
  );
  return [...stopped.values(), ...listFailing(context)];
}

const DISMISS =
  'UPDATE batches SET missing_dismissed = 1, warning_dismissed = 1, failures_pruned = 0, refusals_dismissed = ? WHERE id = ?';

/**
 * Dismisses what the batch asks attention for now, and returns false if that is nothing. Its files stay failed, and a
 * later failure or absence asks again.
 */
export function dismissBatch(context: QueueContext, name: string): boolean {
  const { catalog } = context;
  return catalog.transact(() => {
    const row = requireBatch(context, name);
    if (!listBatchAttention(context).some(({ batch }) => batch === name)) return false;
    catalog.sql(DISMISS).run(countRefusals(context, row).refused, row.id);
    dismissFailuresOf(context, 'batch', name);
    catalog.emit(batchDismissed, { name });
    catalog.mark('batches');
    return true;
  });
}
