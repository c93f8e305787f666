import { defineEvent } from '../../catalog/events.ts';

/** Why Lull paused a batch. `refused`: a file could not be given a job, as when the batch's queue was removed. */
export type BatchWarning = { code: 'own-output'; file: string } | { code: 'refused'; message: string };

export const batchPausedByLull = defineEvent<{ name: string; warning: BatchWarning }>('batch paused by Lull');

/** A listener throws to keep the batch. */
export const batchRemoving = defineEvent<{ name: string }>('batch removing');
