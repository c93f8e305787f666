import {
  type TurnAction,
  LullError,
  MAX_PAGE,
  MINUTE,
  RETRYABLE_STATES,
  type JobFilter,
} from '../../contract/index.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { NOT_RUNNING, retryJobs, type Retried } from '../../queue/runtime/job-control.ts';
import { enqueue } from '../../queue/store/enqueue.ts';
import { hasJob, readJob, readJobDetail, readRuns, requireJob } from '../../queue/store/job-reader.ts';
import { countMatches, findJobIds } from '../../queue/store/job-search.ts';
import { replaceRunning } from '../../queue/store/replaced-by-key.ts';
import { applyToSelection } from '../../queue/store/selection.ts';
import { readOutput } from '../../tasks/output/output-reader.ts';
import { requireBatch } from '../batches/store.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import { cancelSelection } from '../commands/cancelling.ts';
import { withResultPath } from '../../tasks/staging/with-result-path.ts';
import type { ApiHandlers, MethodOf } from '../feature.ts';
import { findOwedHook } from '../hooks/store.ts';
import { findExpectedWait } from '../needs/expected-wait.ts';
import { toPage } from '../paging.ts';
import { planAnyJob } from '../planning/plan-any-job.ts';
import { warnAboutAnyJob } from '../planning/warn-about-any-job.ts';
import { requireSchedule } from '../schedules/store.ts';
import { withLiveState } from './live-state.ts';

export const jobHandlers: ApiHandlers<Exclude<MethodOf<'jobs'>, 'jobs.check' | `jobs.${TurnAction}`>> = {
  'jobs.add': async (runtime, { delayMs, runAt, key, merge, paused, ...spec }) => {
    if (merge && !key)
      throw new LullError('invalid', 'A merge needs a key.', 'Give the job a key, or leave the merge out.');
    const warnings = await warnAboutAnyJob(runtime, spec, 'flag');
    const { task, payload, options } = planAnyJob(runtime.context, spec);
    if (runAt !== undefined && Date.parse(runAt) < runtime.clock.now() - MINUTE)
      warnings.push('That time has passed, so the job is ready now.');
    const start = runAt === undefined ? undefined : Math.max(Date.parse(runAt), runtime.clock.now());
    const { id, merged } = runtime.catalog.transact(() => {
      const added = enqueue(runtime.context, task, payload, {
        ...options,
        delayMs,
        runAt: start,
        key,
        merge,
        paused,
      });
      if (key && (merge === undefined || merge === 'replace' || merge === 'debounce'))
        replaceRunning(runtime.context, added.id);
      return added;
    });
    const job = readJob(runtime.context, id, explainWait(runtime));
    const expectedWait = await findExpectedWait(runtime, job);
    return { ...job, merged: merged === 'combined' ? 'replaced' : merged, warnings, expectedWait };
  },

  'jobs.list': async (runtime, { cursor, limit, ...filter }) => {
    const { context } = runtime;
    const explain = explainWait(runtime);
    // A removed schedule's or batch's jobs can still be listed, so an unknown name fails only if no job has it.
    const { schedule, batch } = filter;
    const hasNoJob = async (of: JobFilter): Promise<boolean> =>
      (await findJobIds(context, of, 1)).length === 0;
    if (batch !== undefined && (await hasNoJob({ batch }))) requireBatch(context, batch);
    if (schedule !== undefined && (await hasNoJob({ schedule }))) requireSchedule(context, schedule);
    const found = await findJobIds(context, filter, limit + 1, cursor);
    const { items, next } = toPage(
      found.map((id) => ({ id })),
      limit,
    );
    // A job found early in a long search may have been pruned by its end.
    const kept = items.filter(({ id }) => hasJob(context, id));
    return { items: kept.map(({ id }) => withLiveState(runtime, readJob(context, id, explain))), next };
  },

  'jobs.count': (runtime, filter) => countMatches(runtime.context, filter),

  'jobs.get': (runtime, { id }) =>
    withLiveState(runtime, withResultPath(readJobDetail(runtime.context, id, explainWait(runtime)))),

  'jobs.cancel': cancelSelection,

  'jobs.retry': async (runtime, selection) => {
    const from = 'anyState' in selection && selection.anyState ? NOT_RUNNING : RETRYABLE_STATES;
    const [redirected, refused]: [Retried['redirected'], Retried['refused']] = [[], []];
    const removed = new Map<string, number>();
    const counts = await applyToSelection(runtime.context, selection, (ids) => {
      const retried = retryJobs(runtime, ids, from, selection.skipRemovedQueues);
      for (const name of retried.removedQueues) removed.set(name, (removed.get(name) ?? 0) + 1);
      redirected.push(...retried.redirected.slice(0, MAX_PAGE - redirected.length));
      refused.push(...retried.refused.slice(0, MAX_PAGE - refused.length));
      return retried.changed;
    });
    return {
      ...counts,
      ...(redirected.length > 0 && { redirected }),
      ...(refused.length > 0 && { refused }),
      ...(removed.size > 0 && { removedQueues: [...removed].map(([name, jobs]) => ({ name, jobs })) }),
    };
  },

  'jobs.output': (runtime, { id, runId, offset, encoding }) => {
    const job = requireJob(runtime.context, id);
    const run = readRuns(runtime.context, id).find((candidate) => candidate.id === (runId ?? job.runId));
    if (!run && runId !== undefined) {
      throw new LullError('not-found', `Job ${id} has no run ${runId}.`, `To list its runs: lull show ${id}`);
    }
    if (!run) {
      const ended = job.state !== 'pending';
      return { runId: null, text: '', cutBytes: 0, nextOffset: 0, more: false, ended, removed: false };
    }
    const ended = run.endedAt !== null && !(run.id === job.runId && findOwedHook(runtime.context, id));
    const slice = readOutput(runtime.get(BuiltInTasks).files, run.id, offset, ended, encoding);
    return {
      runId: run.id,
      ...slice,
      ended,
      removed: ended && slice.text === '' && slice.nextOffset < run.outputBytes,
    };
  },
};
