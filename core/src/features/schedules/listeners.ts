import { setImmediate as nextTurn } from 'node:timers/promises';
import { LullError } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { jobChanged, jobWarned, queueRemoving, type JobChange } from '../../queue/events.ts';
import { batchDismissed, batchRemoving, passEnded } from '../batches/events.ts';
import type { Feature } from '../feature.ts';
import { followJob, followPass } from './endings.ts';
import { reviewMisses } from './expected-misses.ts';
import { findFiring } from './firings.ts';
import { countMakeUp } from './ledger.ts';
import { clockSetBack, machineWoke, sleepDetected } from '../presence/events.ts';
import { watchFromNow } from './overdue.ts';
import { awaitsPass, recordPassResult } from './pass-results.ts';
import { listLargeLedgers, pruneLedger } from './prune.ts';
import { recordFigures } from './record-figures.ts';
import { followReplaced } from './replacing.ts';
import { dismissFailedPasses, isShownFailure, recordResult, recordWarning } from './results.ts';
import { countEndsFromNow } from './since.ts';
import { ownZoneOf, scheduleIdOf, selectSchedules } from './store.ts';
import { recordWake } from './triggers.ts';
import { currentDefinition, planRetry } from './waiting-jobs.ts';

const UPDATE_FIRING = `
  UPDATE firings SET state = :state, result = :success, started_at = coalesce(started_at, :startedAt),
                     finished_at = :finishedAt
  WHERE schedule_id = :scheduleId AND occurrence = :scheduledFor`;

function recordJobChange(context: QueueContext, job: JobChange): void {
  const scheduleId = scheduleIdOf(context, job);
  if (scheduleId === null) return;
  const firing = job.scheduledFor === null ? undefined : findFiring(context, scheduleId, job.scheduledFor);
  if (firing?.jobId === job.id) {
    context.catalog.sql(UPDATE_FIRING).run({ ...job, scheduleId });
    countMakeUp(context, scheduleId, firing, job.state);
  } else if (firing && job.workflowId !== null && job.finishedAt === null) {
    // A workflow is retried by itself and not through its job, so `planRetry` does not see this.
    const message = `The occurrence of workflow ${job.workflowId} has since been run again, as job ${firing.jobId}.`;
    throw new LullError('conflict', message, 'Retry that one instead.');
  }
  if (!awaitsPass(context, job)) {
    recordResult(context, scheduleId, job);
    recordFigures(context, scheduleId, job);
  }
  followReplaced(context, scheduleId, job);
  reviewMisses(context, scheduleId, job);
  followJob(context, scheduleId, job);
}

export const scheduleListeners: Feature<unknown> = {
  setUp({ catalog, context, machine }) {
    catalog.on(jobChanged, (job) => recordJobChange(context, job));
    catalog.on(jobWarned, (job) => {
      const scheduleId = scheduleIdOf(context, job);
      if (scheduleId !== null) recordWarning(context, scheduleId, job);
    });
    catalog.on(passEnded, (pass) => {
      recordPassResult(context, pass);
      followPass(context, pass);
    });
    catalog.on(batchDismissed, ({ name }) => dismissFailedPasses(context, name));
    catalog.on(clockSetBack, ({ now }) => {
      watchFromNow(context, now);
      countEndsFromNow(context, now);
    });
    // Only a host hears of a wake from the system. The library has the gap between its ticks.
    catalog.on(machineWoke, () => recordWake(context));
    catalog.on(sleepDetected, () => recordWake(context));
    catalog.on(queueRemoving, ({ name }) => {
      const [user] = selectSchedules(context, 'queue = ? LIMIT 1', name);
      const hint = 'Move that schedule to another queue, or remove it first.';
      if (user) throw new LullError('conflict', `Queue "${name}" is used by schedule "${user.name}".`, hint);
    });
    catalog.on(batchRemoving, ({ name }) => {
      const [user] = selectSchedules(context, `spec ->> 'batch' = ? LIMIT 1`, name);
      const hint = 'Remove that schedule first.';
      if (user)
        throw new LullError('conflict', `Batch "${name}" is repeated by schedule "${user.name}".`, hint);
    });
    return {
      currentDefinition: (job) => currentDefinition(context, job),
      planRetry: (job) => planRetry(context, job),
      zoneOf(job) {
        const id = scheduleIdOf(context, job);
        return id === null ? undefined : (ownZoneOf(context, id) ?? machine.zone());
      },
      restsOn: (job) => isShownFailure(context, job) || undefined,
    };
  },

  async prune({ context, stopping }) {
    for (const id of listLargeLedgers(context)) {
      do await nextTurn();
      while (!stopping.aborted && pruneLedger(context, id) > 0);
    }
  },
};
