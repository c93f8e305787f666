import { requireBatch } from '../batches/store.ts';
import { LullError, type Job } from '../contract/index.ts';
import { cancelJobs, NOT_RUNNING, retryJobs } from '../engine/job-control.ts';
import { explainWait } from '../engine/waiting.ts';
import { enqueue } from '../queue/enqueue.ts';
import { hasJob, readJob, readJobDetail, readRuns, requireJob } from '../queue/job-reader.ts';
import { countMatches, findJobIds } from '../queue/job-search.ts';
import { listOpenRuns } from '../queue/open-runs.ts';
import { requireSchedule } from '../schedules/store.ts';

import { readRecord } from '../tasks/keeper/run-record.ts';
import { readOutput } from '../tasks/output/output-reader.ts';
import { toPage, type ApiContext, type Handlers, type MethodOf } from './context.ts';
import { planAnyJob } from './job-plan.ts';
import { actOn } from './selection.ts';

/** Adds what the catalog does not know about a running job. */
function withLiveState<Shown extends Job>({ system, host, tasks }: ApiContext, job: Shown): Shown {
  if (job.state !== 'running' || job.runId === null) return job;
  if (host) return { ...job, paused: system.runner.find(job.runId)?.paused ?? false };
  return { ...job, uncollected: readRecord(tasks.files.record(job.runId)).exit !== undefined };
}

/** A run that is being cancelled but that no engine attends is ended by a recovery. */
export async function endUnattended({ system, host }: ApiContext): Promise<void> {
  const unattended = listOpenRuns(system.context).some(
    (run) => run.cancelling && !system.runner.find(run.runId),
  );
  if (unattended) await system.recoverer.recover('request', host !== null);
}

export const jobHandlers: Handlers<MethodOf<'jobs'>> = {
  'jobs.add': ({ system, demands }, { delayMs, runAt, key, merge, ...spec }) => {
    if (merge && !key)
      throw new LullError('invalid', 'A merge needs a key.', 'Give the job a key, or leave the merge out.');
    const { task, payload, options } = planAnyJob(system.context, spec);
    const start = runAt === undefined ? undefined : Math.max(Date.parse(runAt), system.clock.now());
    const { id, merged } = enqueue(system.context, task, payload, {
      ...options,
      delayMs,
      runAt: start,
      key,
      merge,
    });
    const job = readJob(system.context, id, explainWait(system, demands));
    return { ...job, merged: merged === 'combined' ? 'replaced' : merged };
  },

  'jobs.list': async (api, { cursor, limit, ...filter }) => {
    const { system, demands } = api;
    const explain = explainWait(system, demands);
    // The jobs of a removed schedule or batch can still be listed, so only a name that nothing bears is a mistake.
    const { schedule, batch } = filter;
    if (batch !== undefined && (await findJobIds(system.context, { batch }, 1)).length === 0)
      requireBatch(system.context, batch);
    if (schedule !== undefined && (await findJobIds(system.context, { schedule }, 1)).length === 0)
      requireSchedule(system.context, schedule);
    const found = await findJobIds(system.context, filter, limit + 1, cursor);
    const { items, next } = toPage(
      found.map((id) => ({ id })),
      limit,
    );
    // A job found early in a long search may have been pruned by its end.
    const kept = items.filter(({ id }) => hasJob(system.context, id));
    return { items: kept.map(({ id }) => withLiveState(api, readJob(system.context, id, explain))), next };
  },

  'jobs.count': ({ system }, filter) => countMatches(system.context, filter),

  'jobs.get': (api, { id }) =>
    withLiveState(api, readJobDetail(api.system.context, id, explainWait(api.system, api.demands))),

  'jobs.cancel': async (api, selection) => {
    const result = await actOn(api.system.context, selection, (ids) => cancelJobs(api.system, ids));
    await endUnattended(api);
    return result;
  },

  'jobs.retry': ({ system }, selection) =>
    actOn(system.context, selection, (ids) =>
      retryJobs(
        system,
        ids,
        'anyState' in selection && selection.anyState ? NOT_RUNNING : ['failed', 'cancelled'],
      ),
    ),

  'jobs.output': ({ system, tasks: { files } }, { id, runId, offset, encoding }) => {
    const job = requireJob(system.context, id);
    const run = readRuns(system.context, id).find((candidate) => candidate.id === (runId ?? job.runId));
    if (!run && runId !== undefined) {
      throw new LullError('not-found', `Job ${id} has no run ${runId}.`, `To list its runs: lull show ${id}`);
    }
    if (!run) {
      const ended = job.state !== 'pending';
      return { runId: null, text: '', cutBytes: 0, nextOffset: 0, more: false, ended, removed: false };
    }
    const ended = run.endedAt !== null;
    const slice = readOutput(files, run.id, offset, ended, encoding);
    return {
      runId: run.id,
      ...slice,
      ended,
      removed: ended && slice.text === '' && slice.nextOffset < run.outputBytes,
    };
  },
};
