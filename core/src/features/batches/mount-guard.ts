import { isDeepStrictEqual } from 'node:util';
import type { BatchSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { planJob } from '../../tasks/job-plan.ts';
import { withMountPoints } from '../../tasks/prepare-job.ts';
import { fileJobSpec } from './file-job-spec.ts';
import type { BatchRow } from './store.ts';

/** The paths that the spec's jobs need at which a drive is mounted now, or was `seen` before. */
export function findMountPoints(context: QueueContext, spec: BatchSpec, seen: string[]): string[] {
  const { gate, mountPoints = [] } = withMountPoints(context, planJob(fileJobSpec(spec))).options;
  const needed = (gate?.needs ?? []).flatMap((need) => (need.type === 'path' ? [need.path] : []));
  return [...new Set(needed)].filter((path) => mountPoints.includes(path) || seen.includes(path));
}

/** Stores the batch's mount points. Jobs that are added while a drive is away would otherwise accept its bare folder. */
export function rememberMountPoints(context: QueueContext, batch: BatchRow): BatchRow {
  const { catalog } = context;
  const mountPoints = findMountPoints(context, batch.spec, batch.mountPoints);
  if (isDeepStrictEqual(mountPoints, batch.mountPoints)) return batch;
  catalog.transact(() =>
    catalog
      .sql('UPDATE batches SET mount_points = ? WHERE id = ?')
      .run(JSON.stringify(mountPoints), batch.id),
  );
  return { ...batch, mountPoints };
}
