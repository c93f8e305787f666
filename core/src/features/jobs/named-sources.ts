import type { JobFilter } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findJobIds } from '../../queue/store/job-search.ts';
import { requireBatch } from '../batches/store.ts';
import { requireSchedule } from '../schedules/store.ts';

/** A removed schedule's or batch's jobs can still be listed, so an unknown name fails only if no job has it. */
export async function requireNamedSources(
  context: QueueContext,
  { schedule, batch }: Pick<JobFilter, 'schedule' | 'batch'>,
): Promise<void> {
  const hasNoJob = async (of: JobFilter): Promise<boolean> => (await findJobIds(context, of, 1)).length === 0;
  if (batch !== undefined && (await hasNoJob({ batch }))) requireBatch(context, batch);
  if (schedule !== undefined && (await hasNoJob({ schedule }))) requireSchedule(context, schedule);
}
