import type { Input, JobChanges, Output, EditedField } from '../../contract/index.ts';
import { startTimeOf, toJobRow } from '../../queue/job-row.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { readAfter } from '../../queue/store/dependencies.ts';
import { listComingBack } from '../../queue/store/dependency-cancels.ts';
import { readDefinition } from '../../queue/store/edit-job.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import { writeJournal } from '../../queue/store/journal.ts';
import { keepCopyApart } from '../batches/copies.ts';
import type { ApiHandlers, OwnerRuntime } from '../feature.ts';
import { findExpectedWait } from '../needs/expected-wait.ts';
import { warnAboutAnyJob } from '../planning/warn-about-any-job.ts';
import { addPlannedJob, readStart, warnIfCancelled } from './add-job.ts';
import { describeCopy, refuseSecondReturn, refuseStaleWait, warnAboutCopy } from './editing/copy-advice.ts';
import { editAndRetry, findRetryRefusal } from './editing/edit-and-retry.ts';
import {
  changeDependencies,
  editJob,
  findEditRefusal,
  hasChanges,
  requireItsQueue,
} from './editing/edit-job.ts';
import { describeForJournal, listChanges } from './editing/list-changes.ts';
import { planChanges, specAfter } from './editing/plan-changes.ts';
import { readSpec } from './editing/stored-spec.ts';

export type EditingMethod = 'jobs.spec' | 'jobs.edit' | 'jobs.editAndRetry' | 'jobs.copy';

async function warnAboutChanged(runtime: OwnerRuntime, id: number, changes: JobChanges): Promise<string[]> {
  const spec = specAfter(readDefinition(runtime.context, id), changes);
  return spec ? warnAboutAnyJob(runtime, spec, 'flag') : [];
}

/** `store` makes the edit, with the new start time if one was given. */
async function applyEdit<Stored extends { changes: EditedField[] }>(
  runtime: OwnerRuntime,
  { id, changes: given = {}, ...when }: Input<'jobs.edit'>,
  store: (start: number | undefined) => Stored,
): Promise<Output<'jobs.edit'> & Stored> {
  const { context } = runtime;
  const { start, warnings } = readStart(runtime, when);
  const isMoved = (when.delayMs ?? when.runAt) !== undefined;
  const stored = store(isMoved ? startTimeOf(start, context.now()) : undefined);
  const job = readJob(context, id, explainWait(runtime));
  warnings.push(...warnIfCancelled(job));
  // The checks can be slow, and the job could start meanwhile, so they come after the edit.
  if (hasChanges(given)) warnings.push(...(await warnAboutChanged(runtime, id, {})));
  return { ...job, ...stored, warnings, expectedWait: await findExpectedWait(runtime, job) };
}

export const editingHandlers: ApiHandlers<EditingMethod> = {
  'jobs.spec': ({ context }, { id }) => ({
    spec: readSpec(readDefinition(context, id)),
    refusal: findEditRefusal(context, id),
    retryRefusal: findRetryRefusal(context, id),
    bringsBack: listComingBack(context, id).length,
    copyWarnings: warnAboutCopy(context, id),
  }),

  'jobs.edit': (runtime, edit) =>
    applyEdit(runtime, edit, (start) => ({
      changes: editJob(runtime.context, edit.id, edit.changes, start),
    })),

  'jobs.editAndRetry': (runtime, edit) =>
    applyEdit(runtime, edit, (start) => editAndRetry(runtime.context, edit.id, edit.changes, start)),

  'jobs.copy': async (runtime, { id, changes: given, ...adding }) => {
    const { context } = runtime;
    const { after: _after, afterEnd: _afterEnd, ...patch } = given;
    const warnings = await warnAboutChanged(runtime, id, patch);
    const original = readDefinition(context, id);
    requireItsQueue(context, id, given, 'Give the copy another queue.');
    if (given.after === undefined) refuseSecondReturn(context, id);
    for (const field of ['after', 'afterEnd'] as const)
      if (given[field] === undefined) refuseStaleWait(context, id, field);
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
      writeJournal(context, id, 'copied', describeCopy(copyId));
      writeJournal(
        context,
        copyId,
        'copied',
        [`From job ${id}`, describeForJournal(changes)].filter(Boolean).join('. '),
      );
    });
    return {
      ...added,
      changes,
      warnings: [...warnAboutCopy(context, id, added.id), ...warnings, ...added.warnings],
    };
  },
};
