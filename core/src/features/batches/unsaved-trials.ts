// A trial of unsaved settings is no job of the batch, but it works on one of the batch's files. So that no file is in
// two runs at once, the batch starts nothing until the trial has ended.
import type { QueueContext } from '../../queue/context.ts';

const OPEN_TRIALS = `
  SELECT trial.key, jobs.id FROM batches, json_each(trials) AS trial CROSS JOIN jobs ON jobs.id = trial.value
  WHERE batches.name = ? AND jobs.state IN ('pending', 'running')`;

/** The jobs of the batch's trials that have not ended, by file. */
export function findOpenTrials({ catalog }: QueueContext, batch: string): Map<string, number> {
  return new Map(catalog.sql<[string, number]>(OPEN_TRIALS).raw().all(batch));
}

export function recordTrial(context: QueueContext, batch: string, rel: string, jobId: number): void {
  const trials = Object.fromEntries(findOpenTrials(context, batch).set(rel, jobId));
  context.catalog.sql('UPDATE batches SET trials = ? WHERE name = ?').run(JSON.stringify(trials), batch);
  context.catalog.mark('batches');
}
