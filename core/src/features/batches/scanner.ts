import { describeError, isRefusal } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { addFileJobs } from './file-jobs.ts';
import { listFolder, type FoundFile, type FolderChunk } from './listing.ts';
import { createMatcher } from './matcher.ts';
import { addFolder, addProblem, pauseWithWarning, selectBatches, type BatchRow } from './store.ts';

/** Connects the scan of a watched batch to its folder watch. */
export interface ScanObserver {
  /** Called before the folder is read, so that no file that arrives meanwhile is missed. */
  beforeFolder: (batch: BatchRow, folder: string) => void;
  /** Returns the files that have stopped changing. The observer keeps track of the others. */
  filterStable: (batch: BatchRow, files: FoundFile[]) => FoundFile[];
}

const NEXT_FOLDER = `
  SELECT batch_id AS batchId, rel FROM batches CROSS JOIN batch_folders ON batch_id = id
  WHERE state = 'active' AND name = coalesce(?, name) LIMIT 1`;

/** Stores a chunk of a scan. Returns false if the batch is paused or has started another pass meanwhile. */
export function commitChunk(
  context: QueueContext,
  scanned: BatchRow,
  { files, folders, problems }: FolderChunk,
): boolean {
  const { id, pass } = scanned;
  const current = (): BatchRow | undefined =>
    selectBatches(context, `id = ? AND pass = ? AND state = 'active'`, id, pass)[0];
  try {
    return context.catalog.transact(() => {
      const batch = current();
      if (!batch) return false;
      for (const folder of folders) addFolder(context, id, folder);
      for (const problem of problems) addProblem(context, id, problem);
      addFileJobs(context, batch, files);
      return current() !== undefined;
    });
  } catch (error) {
    // One batch's problem, such as a removed queue, must not block the other batches.
    if (!isRefusal(error)) throw error;
    context.catalog.transact(() =>
      pauseWithWarning(context, scanned, { code: 'refused', message: describeError(error) }),
    );
    return false;
  }
}

/** Scans batches one folder at a time. An interrupted folder is read again, but no file gets a second job. */
export class Scanner {
  readonly #context: QueueContext;
  readonly #dataFolder: string;
  readonly #observer: ScanObserver;
  readonly #stopping: AbortSignal;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(context: QueueContext, dataFolder: string, observer: ScanObserver, stopping: AbortSignal) {
    this.#context = context;
    this.#dataFolder = dataFolder;
    this.#observer = observer;
    this.#stopping = stopping;
  }

  /** Reads the next folder of the named batch, or of any batch. Returns false when none is left. */
  step(name?: string): Promise<boolean> {
    const stepped = this.#latest.then(() => this.#readNext(name ?? null));
    this.#latest = stepped.catch(() => {});
    return stepped;
  }

  async #readNext(name: string | null): Promise<boolean> {
    const context = this.#context;
    if (this.#stopping.aborted) return false;
    const next = context.catalog.sql<{ batchId: number; rel: string }>(NEXT_FOLDER).get(name);
    const [batch] = next ? selectBatches(context, 'id = ?', next.batchId) : [];
    if (!next || !batch) return false;

    const { watch } = batch.spec;
    if (watch) this.#observer.beforeFolder(batch, next.rel);
    for await (const chunk of listFolder(createMatcher(batch.spec, this.#dataFolder), next.rel)) {
      if (this.#stopping.aborted) return false;
      const files = watch ? this.#observer.filterStable(batch, chunk.files) : chunk.files;
      if (!commitChunk(context, batch, { ...chunk, files })) return true;
    }
    if (this.#stopping.aborted) return false;
    context.catalog.transact(() => {
      const done =
        'DELETE FROM batch_folders WHERE batch_id = :id AND rel = :rel AND :pass = (SELECT pass FROM batches WHERE id = :id)';
      context.catalog.sql(done).run({ id: batch.id, rel: next.rel, pass: batch.pass });
      context.catalog.mark('batches');
    });
    return true;
  }
}
