import { type TurnAction, LullError, toIso } from '../../contract/index.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { hasJob, readJob, readJobDetail, readRuns, requireJob } from '../../queue/store/job-reader.ts';
import { countMatches, findJobIds, tallyMatches } from '../../queue/store/job-search.ts';
import { measureOutput } from '../../tasks/output/output-pieces.ts';
import { readOutput } from '../../tasks/output/output-reader.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import { cancelSelection } from '../commands/cancelling.ts';
import { withResultPath } from '../../tasks/staging/with-result-path.ts';
import type { ApiHandlers, MethodOf } from '../feature.ts';
import { findOwedHook } from '../hooks/store.ts';
import { toPage } from '../paging.ts';
import { planAnyJob } from '../planning/plan-any-job.ts';
import { warnAboutAnyJob } from '../planning/warn-about-any-job.ts';
import { addPlannedJob } from './add-job.ts';
import type { EditingMethod } from './editing-api.ts';
import { withLiveState } from './live-state.ts';
import { requireNamedSources } from './named-sources.ts';
import { retrySelection } from './retry-selection.ts';

export const jobHandlers: ApiHandlers<
  Exclude<MethodOf<'jobs'>, 'jobs.check' | EditingMethod | `jobs.${TurnAction}`>
> = {
  'jobs.add': async (runtime, { delayMs, runAt, after, afterEnd, key, merge, paused, ...spec }) => {
    const warnings = await warnAboutAnyJob(runtime, spec, 'flag');
    const single = { delayMs, runAt, after, afterEnd, key, merge, paused };
    const added = await addPlannedJob(runtime, planAnyJob(runtime.context, spec), single);
    return { ...added, warnings: [...warnings, ...added.warnings] };
  },

  'jobs.list': async (runtime, { cursor, limit, ...filter }) => {
    const { context } = runtime;
    const explain = explainWait(runtime);
    await requireNamedSources(context, filter);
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

  'jobs.tally': async ({ context }, filter) => ({
    at: toIso(context.now()),
    tally: await tallyMatches(context, filter),
  }),

  'jobs.get': (runtime, { id }) =>
    withLiveState(runtime, withResultPath(readJobDetail(runtime.context, id, explainWait(runtime)))),

  'jobs.cancel': cancelSelection,

  'jobs.retry': retrySelection,

  'jobs.output': (runtime, { id, runId, offset, encoding }) => {
    const job = requireJob(runtime.context, id);
    const run = readRuns(runtime.context, id).find((candidate) => candidate.id === (runId ?? job.runId));
    if (!run && runId !== undefined) {
      throw new LullError('not-found', `Job ${id} has no run ${runId}.`, `To list its runs: lull show ${id}`);
    }
    if (!run) {
      const ended = job.state !== 'pending';
      const sizes = { cutBytes: 0, nextOffset: 0, writtenBytes: 0, keptBytes: 0 };
      return { runId: null, text: '', ...sizes, more: false, ended, removed: false };
    }
    const ended = run.endedAt !== null && !(run.id === job.runId && findOwedHook(runtime.context, id));
    const { files } = runtime.get(BuiltInTasks);
    const slice = readOutput(files, run.id, offset, ended, encoding);
    const { end, keptBytes } = measureOutput(files, run.id);
    return {
      runId: run.id,
      ...slice,
      writtenBytes: Math.max(end, run.outputBytes),
      keptBytes,
      ended,
      removed: ended && slice.text === '' && slice.nextOffset < run.outputBytes,
    };
  },
};
