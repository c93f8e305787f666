import { ANNOUNCE, readProblems, selectBatches } from '../batches/store.ts';
import { formatCount, formatDuration, plural } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listNewlyOverdue } from '../schedules/overdue.ts';

const ENDED_SINCE = `
  SELECT 1 AS value FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = ? AND state <> 'pending' AND state = ? AND finished_at > ? LIMIT 1`;

/** Adds to what is untold the things that no single write brings about: overdue schedules and ended batches. */
export function gatherUntold(context: QueueContext): void {
  const { catalog } = context;
  const now = context.now();
  const overdue = listNewlyOverdue(context);
  const ended = selectBatches(context, `announce > 0 AND state = 'active' AND pending + running = 0`).filter(
    (batch) => !batch.scanning,
  );
  if (overdue.length + ended.length === 0) return;

  catalog.transact(() => {
    for (const { id, name, settings } of overdue) {
      const text = `${name} has had no success within ${formatDuration(settings.alertAfterMs ?? 0)}`;
      catalog.sql(`INSERT INTO untold (type, text, schedule) VALUES ('overdue', ?, ?)`).run(text, name);
      catalog.sql('UPDATE schedules SET overdue_told_at = ? WHERE id = ?').run(now, id);
    }
    for (const { id, name, announce, announcedAt, succeeded, failed } of ended) {
      catalog.sql('UPDATE batches SET announce = 0, announced_at = ? WHERE id = ?').run(now, id);
      const any = (state: string): boolean => catalog.number(ENDED_SINCE, id, state, announcedAt) !== null;
      // A watched or repeated batch that went well is routine.
      if (!any('failed') && !(announce === ANNOUNCE.always && any('succeeded'))) continue;
      const { problemCount } = readProblems(context, id);
      const rest = [
        failed > 0 && `${formatCount(failed)} failed`,
        problemCount > 0 && `${plural(problemCount, 'place')} left out`,
      ];
      const text = `Batch "${name}" finished: ${[`${plural(succeeded, 'file')} done`, ...rest].filter(Boolean).join(', ')}`;
      catalog.sql(`INSERT INTO untold (type, text, batch) VALUES ('batch', ?, ?)`).run(text, name);
    }
  });
}

export function hasUntold({ catalog }: QueueContext): boolean {
  return catalog.number('SELECT 1 AS value FROM untold LIMIT 1') !== null;
}
