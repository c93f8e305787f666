import { describeError, isRefusal } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { takeFiles } from './intake.ts';
import { listFolder, type FoundFile, type Slice } from './listing.ts';
import { createMatcher } from './matcher.ts';
import { addFolder, addProblem, pauseWithWarning, selectBatches, type BatchRow } from './store.ts';

/** A watched batch's part in the scan of a folder. */
export interface ScanObserver {
  /** Told before the folder is read, so that nothing which arrives meanwhile is missed. */
  entering: (batch: BatchRow, folder: string) => void;
  /** Answers with the files that have stopped growing, and takes care of the others. */
  settled: (batch: BatchRow, files: FoundFile[]) => FoundFile[];
}

const NEXT_FOLDER = `
  SELECT batch_id AS batchId, rel FROM batches CROSS JOIN batch_folders ON batch_id = id
  WHERE state = 'active' AND name = coalesce(?, name) LIMIT 1`;

/** Commits a slice, unless its batch has been paused or given another pass meanwhile. Says whether to go on. */
export function commitSlice(
  context: QueueContext,
  scanned: BatchRow,
  { files, folders, problems }: Slice,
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
      takeFiles(context, batch, files);
      return current() !== undefined;
    });
  } catch (error) {
    // Such as a queue that has been removed, which must not hold up the other batches.
    if (!isRefusal(error)) throw error;
    context.catalog.transact(() =>
      pauseWithWarning(context, scanned, { code: 'refused', message: describeError(error) }),
    );
    return false;
  }
}

/** Carries passes on, one folder at a time. A folder that is cut short is read again, and no file is taken twice. */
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

  /** Reads the next folder of one batch, or of any. False when there is none. */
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
    if (watch) this.#observer.entering(batch, next.rel);
    for await (const slice of listFolder(createMatcher(batch.spec, this.#dataFolder), next.rel)) {
      if (this.#stopping.aborted) return false;
      if (
        !commitSlice(context, batch, {
          ...slice,
          files: watch ? this.#observer.settled(batch, slice.files) : slice.files,
        })
      )
        return true;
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
