import { plural, type BatchSpec } from '../../contract/index.ts';
import { HungMountError, listHungMounts } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, mountThatCanHang, pingMount } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { decodeGate } from '../../queue/gate.ts';
import type { JobTemplate } from '../../queue/job-template.ts';
import { pendingLanes } from '../../queue/store/backlog.ts';
import { pathsOfJob } from '../mounts/run-paths.ts';
import { selectSchedules } from '../schedules/store.ts';
import { failed, passed, type CheckResult } from './check-result.ts';

/** The paths of the schedules, the batches and the waiting jobs' gates. */
export function pathsInUse(context: QueueContext): string[] {
  const batches = context.catalog.sql<string>('SELECT spec FROM batches').pluck().all();
  return [
    ...selectSchedules(context, 'true').flatMap(({ job }) => pathsOfJob(JSON.parse(job) as JobTemplate)),
    ...batches.map((spec) => (JSON.parse(spec) as BatchSpec).folder),
    ...pendingLanes(context).flatMap(({ gate }) => {
      const { needs = [], mount } = decodeGate(gate);
      return [
        ...(mount === undefined ? [] : [mount]),
        ...needs.flatMap((need) => (need.type === 'path' ? [need.path] : [])),
      ];
    }),
  ];
}

/** Asks each drive and share that work depends on. Null if there is none. */
export async function checkMounts(context: QueueContext | null): Promise<CheckResult | null> {
  const used = [...new Set(context ? pathsInUse(context) : [])].flatMap(
    (path) => mountThatCanHang(path) ?? [],
  );
  const mounts = [...new Set([...used, ...listHungMounts()])].sort();
  if (mounts.length === 0) return null;
  const answers = await Promise.allSettled(mounts.map((mount) => pingMount(mount, BRIEFLY)));
  const errors = answers.flatMap((answer) =>
    answer.status === 'rejected' && answer.reason instanceof HungMountError ? [answer.reason] : [],
  );
  if (!errors[0])
    return passed(`No call hung on ${plural(mounts.length, 'mount')} in use: ${mounts.join(', ')}`);
  return failed(errors.map(({ message }) => message).join(' '), errors[0].hint);
}
