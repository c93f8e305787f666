import {
  describeEnding,
  describeHungMount,
  formatDuration,
  HUNG_MOUNT_HINT,
  formatRelative,
  lastTellingLine,
  plural,
  scheduleHealth,
  toIso,
  type Attention,
} from '../../contract/index.ts';
import { listHungMounts } from '../../platform/user-files/hung-mounts.ts';
import { remoteStateOf, type QueueContext } from '../../queue/context.ts';
import { listRoutes } from '../../queue/store/handovers.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { listBatchAttention } from '../batches/attention.ts';
import { listFailingChannels } from '../notices/channels.ts';
import { listFailingPings } from '../pings/failures.ts';
import { readRestored } from '../restores/restored.ts';
import { countOpenMissedRuns } from '../schedules/ledger-reader.ts';
import { findWait, LONG_WAIT_MS } from '../schedules/long-waits.ts';
import { listOverdue } from '../schedules/overdue.ts';
import { isSkippedSince, listFailedBackfills, listFailingSchedules } from '../schedules/results.ts';
import { selectSchedules } from '../schedules/store.ts';
import { listAwaitingWorkflows, listFailedWorkflows } from '../workflows/attention.ts';
import { ofCancelledJobs } from './cancelled-jobs.ts';
import { countOtherFailures } from './other-failures.ts';

function item(type: Attention['type'], message: string, about: Partial<Attention> = {}): Attention {
  return { type, schedule: null, batch: null, jobId: null, message, ...about };
}

const because = (reason: string | null): string => (reason ? `: ${reason.replace(/\.$/, '')}.` : '.');

function* ofMounts(): Generator<Attention> {
  for (const mount of listHungMounts())
    yield item(
      'mount-hung',
      `${describeHungMount(mount)} ${HUNG_MOUNT_HINT} Work that uses it goes on when it answers.`,
    );
}

function* ofRestore(context: QueueContext): Generator<Attention> {
  const restored = readRestored(context);
  if (!restored) return;
  const paused = `${plural(restored.queues.length, 'queue')} and ${plural(restored.schedules.length, 'schedule')}`;
  yield item('restore-paused', `A restore has paused ${paused}, until you resume them.`);
}

function* ofRemotes(context: QueueContext): Generator<Attention> {
  for (const route of listRoutes(context))
    if (remoteStateOf(context, route) === 'down')
      yield item(
        'remote-down',
        `The queue ${route.queue} cannot reach Redis at ${route.url}. Its jobs are kept.`,
        { queue: route.queue },
      );
}

function* ofSchedules(context: QueueContext, ofItsBatches: Attention[]): Generator<Attention> {
  for (const row of selectSchedules(context, 'last_error IS NOT NULL ORDER BY state DESC, id')) {
    // Overdue schedules are listed below, whether or not they also have an error.
    const health = scheduleHealth({ ...row, overdue: false });
    const about = { schedule: row.name };
    if (health === 'broken') yield item('broken', `It is broken and no longer runs. ${row.lastError}`, about);
    if (health === 'failing')
      yield item('fire-error', `It is due, but its run could not be added. ${row.lastError}`, about);
  }
  for (const row of listOverdue(context)) {
    const { name, lastSuccessAt, settings } = row;
    const last =
      lastSuccessAt === null
        ? 'It has never succeeded.'
        : `It last succeeded ${formatRelative(toIso(lastSuccessAt), context.now())}.`;
    const wait = findWait(context, row);
    const cause = settings.alertAfterMs
      ? `${wait ? `Job ${wait.jobId} waits for ${wait.waitingFor}. ` : ''}It should succeed at least every ${formatDuration(settings.alertAfterMs)}.`
      : `Its run has waited more than ${formatDuration(LONG_WAIT_MS)}${wait ? ` for ${wait.waitingFor}` : ''}.`;
    yield item('overdue', `${cause} ${last}`, { schedule: name });
  }
  for (const { schedule, jobId, batch, ...ending } of listFailingSchedules(context)) {
    // The batch's own item names the failed file, and dismissing it dismisses this too.
    if (ofItsBatches.some((other) => other.type === 'batch-failed' && other.batch === batch)) continue;
    const failed = isSkippedSince(context, schedule, jobId)
      ? 'Its latest run was skipped, and an earlier one failed'
      : 'Its latest run failed';
    yield item('run-failed', `${failed}${because(describeEnding(ending))}`, { schedule, jobId });
  }
  for (const { schedule, jobId, total } of listFailedBackfills(context))
    yield item('backfill-failed', `${plural(total, 'backfilled run')} failed.`, { schedule, jobId });
}

function* ofBatches(context: QueueContext): Generator<Attention> {
  for (const { type, message, ...about } of listBatchAttention(context)) yield item(type, message, about);
}

function* ofFailedWorkflows(context: QueueContext): Generator<Attention> {
  for (const { id, name, state, tail } of listFailedWorkflows(context)) {
    const ending = state === 'timed-out' ? 'did not finish by its deadline' : 'failed';
    yield item('workflow-failed', `Workflow ${id} ${ending}${because(lastTellingLine(tail))}`, {
      workflow: { id, name },
    });
  }
}

function* ofOtherJobs(context: QueueContext, hasOthersAbove: boolean): Generator<Attention> {
  const { total, jobId } = countOtherFailures(context);
  if (jobId === null) return;
  const { name: given, reason, tail } = requireJob(context, jobId);
  const name = tail ? `${given} · ${describeEnding({ reason, tail })}` : given;
  const failed = `${plural(total, hasOthersAbove ? 'other job' : 'job')} failed`;
  yield item('jobs-failed', total === 1 ? `${failed}: ${name}` : `${failed}. The latest: ${name}`, { jobId });
}

function* ofWaitingWorkflows(context: QueueContext): Generator<Attention> {
  for (const { id, name, signals } of listAwaitingWorkflows(context)) {
    const names = new Intl.ListFormat('en-GB').format(signals.map((signal) => `"${signal}"`));
    const message = `Workflow ${id} waits for the ${signals.length === 1 ? 'signal' : 'signals'} ${names}.`;
    yield item('workflow-waiting', message, { workflow: { id, name } });
  }
}

function* ofMisses(context: QueueContext): Generator<Attention> {
  const { runs, schedules } = countOpenMissedRuns(context);
  if (runs > 0)
    yield item(
      'missed',
      `${plural(runs, 'missed run')} of ${plural(schedules, 'schedule')} to run or acknowledge.`,
    );
}

/** The items that need the user's attention, the most urgent first. */
export function listAttention(context: QueueContext): Attention[] {
  const batches = [...ofBatches(context)];
  const named = [
    ...ofMounts(),
    ...ofRestore(context),
    ...ofRemotes(context),
    ...ofSchedules(context, batches),
    ...batches,
    ...ofFailedWorkflows(context),
  ];
  const hasFailures = named.some(({ type }) => type.endsWith('-failed'));
  return [
    ...named,
    ...ofOtherJobs(context, hasFailures),
    ...ofCancelledJobs(context),
    ...listFailingChannels(context).map(({ name, message }) =>
      item('channel-failing', message, { channel: name }),
    ),
    ...listFailingPings(context.catalog).map(({ id, name, message, ...about }) =>
      item('ping-failing', message, { ...about, ping: { id, name } }),
    ),
    ...ofWaitingWorkflows(context),
    ...ofMisses(context),
  ];
}
