import { z } from 'zod';
import { job, jobFilter } from '../jobs/models.ts';
import { byName, MAX_PAGE, nothing, page, paging, type MethodTable } from '../protocol/method.ts';
import { count, filled, id, span } from '../protocol/schemas.ts';
import { givenLines, listLine } from './lists.ts';
import { batch, batchPreview, batchSaved, batchSpec, starter } from './models.ts';

const BATCH_READS = ['batches', 'jobs', 'queues', 'activity', 'drains'] as const;

/** Also runs again the files that were done with an earlier command. */
const redo = z.boolean().optional();

/** For a batch whose `from` is `-`. With no `lines`, it takes those that it has stored. */
const ofList = {
  lines: givenLines.optional(),
  /** The stored lines that are not among `lines` leave the batch. */
  dropOthers: z.boolean().optional(),
};

export const batchMethods = {
  /** Newest first. A search matches part of a name, ignoring case. */
  'batches.list': {
    input: z.strictObject({
      search: jobFilter.shape.search,
      /** Only those with jobs that wait or run. */
      unfinished: z.boolean().optional(),
      ...paging,
    }),
    output: page(batch),
    reads: [...BATCH_READS],
  },
  'batches.get': { input: byName, output: batch, reads: [...BATCH_READS] },
  /** The present job of each file, in the order of their paths, or of each line, in the list's order. Null stands for one that has been pruned. */
  'batches.jobIds': {
    input: byName.extend({ cursor: z.string().optional() }),
    output: z.object({ items: z.array(id.nullable()), next: z.string().nullable() }),
    reads: ['batches'],
  },
  /** Reads the folder and stores nothing. */
  'batches.preview': {
    input: batchSpec.extend({
      ...ofList,
      samples: count.max(MAX_PAGE).default(3),
      withinMs: span.optional(),
      /** Previews `batches.edit` of the named batch, and not `batches.start`. */
      opened: batchSpec.optional(),
    }),
    output: batchPreview,
    reads: ['batches'],
  },
  /** Runs one file at once, in the default queue. A success counts for the batch, unless that is stored with other settings. */
  'batches.try': { input: batchSpec.extend(ofList), output: job, reads: [] },
  /** Creates or updates a batch and begins a pass over its folder, which the engine continues. */
  'batches.start': { input: batchSpec.extend({ ...ofList, redo }), output: batchSaved, reads: [] },
  /** Saves what differs between `opened` and `edited`, and begins a pass. A setting that has changed since is a conflict. */
  'batches.edit': {
    input: byName.extend({ opened: batchSpec, edited: batchSpec, ...ofList, redo }),
    output: batchSaved,
    reads: [],
  },
  /** Receives a long list piece by piece, under the id that the first call returns. It is dropped unless a batch soon takes it. */
  'batches.sendLines': {
    input: z.strictObject({ sent: id.optional(), lines: z.array(listLine) }),
    output: z.object({ sent: id }),
    reads: [],
  },
  /** Drops a list that was sent, unless a batch has taken it. */
  'batches.discardLines': { input: z.strictObject({ sent: id }), output: nothing, reads: [] },
  /** Points it at the new place of its folder. Its done files stay done. */
  'batches.move': { input: byName.extend({ folder: filled }), output: batchSaved, reads: [] },
  /** Returns when the pass has made progress. With no engine running, this call does the scanning. */
  'batches.scan': { input: byName, output: batch, reads: [] },
  /** Its running jobs finish. */
  'batches.pause': { input: byName, output: batch, reads: [] },
  'batches.resume': { input: byName, output: batch, reads: [] },
  /** Cancels its unfinished jobs, ends its pass, and stops watching its folder. */
  'batches.cancel': { input: byName, output: batch, reads: [] },
  /** Runs only its failed files again. `gone` counts those that no longer exist, which leave the batch. */
  'batches.retry': { input: byName, output: batch.extend({ retried: count, gone: count }), reads: [] },
  /** Runs again, with its present command, the files that were done with an earlier one. */
  'batches.redo': { input: byName, output: batch.extend({ redone: count }), reads: [] },
  /** Deletes the record of which files are done. Its jobs stay. */
  'batches.remove': { input: byName, output: batch, reads: [] },
  'batches.starters': { input: nothing, output: z.array(starter), reads: ['batches'] },
} satisfies MethodTable;
