import { LullError, type JobChanges } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { startTimeOf, toJobRow } from '../../queue/job-row.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { readAfter } from '../../queue/store/dependencies.ts';
import { readDefinition } from '../../queue/store/edit-job.ts';
import { readJob, requireJob } from '../../queue/store/job-reader.ts';
import { writeJournal } from '../../queue/store/journal.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { keepCopyApart } from '../batches/copies.ts';
import type { ApiHandlers, OwnerRuntime } from '../feature.ts';
import { findExpectedWait } from '../needs/expected-wait.ts';
import { warnAboutAnyJob } from '../planning/warn-about-any-job.ts';
import { addPlannedJob, readStart, warnIfCancelled } from './add-job.ts';
import {
  changeDependencies,
  editJob,
  findEditRefusal,
  hasChanges,
  requireEditable,
} from './editing/edit-job.ts';
import { describeForJournal, listChanges } from './editing/list-changes.ts';
import { planChanges, specAfter } from './editing/plan-changes.ts';
import { readSpec } from './editing/stored-spec.ts';

export type EditingMethod = 'jobs.spec' | 'jobs.edit' | 'jobs.copy';

async function warnAboutChanged(runtime: OwnerRuntime, id: number, changes: JobChanges): Promise<string[]> {
  const spec = specAfter(readDefinition(runtime.context, id), changes);
  return spec ? warnAboutAnyJob(runtime, spec, 'flag') : [];
}

function warnAboutCopy(context: QueueContext, id: number): string[] {
  const { kind, schedule, batch, workflowId } = requireJob(context, id);
  if (schedule !== null)
    return [`A copy is no run of schedule "${schedule}", and does not count for it or wait for its turn.`];
  if (batch !== null) return [`A copy does not count for batch "${batch}".`];
  return workflowId === null || kind === 'workflow'
    ? []
    : [`A copy is no step of workflow ${workflowId}, and gets no results of its steps.`];
}

export const editingHandlers: ApiHandlers<EditingMethod> = {
  'jobs.spec': ({ context }, { id }) => ({
    spec: readSpec(readDefinition(context, id)),
    refusal: findEditRefusal(context, id),
    copyWarnings: warnAboutCopy(context, id),
  }),

  'jobs.edit': async (runtime, { id, changes: given, ...when }) => {
    const { context } = runtime;
    requireEditable(context, id, given);
    const { start, warnings } = readStart(runtime, when);
    const isMoved = (when.delayMs ?? when.runAt) !== undefined;
    const changes = editJob(context, id, given, isMoved ? startTimeOf(start, context.now()) : undefined);
    const job = readJob(context, id, explainWait(runtime));
    warnings.push(...warnIfCancelled(job));
    // The checks can be slow, and the job could start meanwhile, so they come after the edit.
    if (hasChanges(given)) warnings.push(...(await warnAboutChanged(runtime, id, {})));
    return { ...job, changes, warnings, expectedWait: await findExpectedWait(runtime, job) };
  },

  'jobs.copy': async (runtime, { id, changes: given, ...adding }) => {
    const { context } = runtime;
    const { after: _after, afterEnd: _afterEnd, ...patch } = given;
    const warnings = [...warnAboutCopy(context, id), ...(await warnAboutChanged(runtime, id, patch))];
    const original = readDefinition(context, id);
    // In the default queue, work that was meant for a lull or a drain would start at once.
    if (
      patch.queue === undefined &&
      original.queue !== DEFAULT_QUEUE &&
      !findQueue(context, original.queue)
    ) {
      const message = `Job ${id} was in queue "${original.queue}", which has been removed.`;
      throw new LullError('not-found', message, 'Give the copy another queue.');
    }
    const plan = planChanges(context, original, patch);
    const { dependencies, changed } = changeDependencies(
      readAfter(context, id, { withoutGone: true }),
      given,
    );
    const changes = [
      ...listChanges(original, toJobRow(plan.task, plan.payload, plan.options, 0)),
      ...changed,
    ];
    const added = await addPlannedJob(runtime, plan, { ...adding, ...dependencies }, (copyId) => {
      keepCopyApart(context, id, copyId);
      writeJournal(context, id, 'copied', `As job ${copyId}`);
      writeJournal(
        context,
        copyId,
        'copied',
        [`From job ${id}`, describeForJournal(changes)].filter(Boolean).join('. '),
      );
    });
    return { ...added, changes, warnings: [...warnings, ...added.warnings] };
  },
};
