import { defineEvent } from '../../catalog/events.ts';

/** Why Lull paused a batch. `refused`: a file could not get a job, for example because its queue was removed. */
export type BatchWarning = { code: 'own-output'; file: string } | { code: 'refused'; message: string };

export const batchPausedByLull = defineEvent<{ name: string; warning: BatchWarning }>('batch paused by Lull');

/** The folder has just been found missing, while files of the batch wait. */
export const batchFolderMissing = defineEvent<{ name: string; folder: string; waiting: number }>(
  'batch folder missing',
);

/** Emitted before a batch is removed. A listener throws to prevent the removal. */
export const batchRemoving = defineEvent<{ name: string }>('batch removing');
