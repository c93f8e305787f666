import { isList } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { commitChunk } from './commit-chunk.ts';
import { checkFolder } from './folder-presence.ts';
import { HungFolders } from './hung-folders.ts';
import { Intake, passOf, type SortedChunk } from './intake.ts';
import { listFolder, type FoundFile } from './listing.ts';
import { scanLines } from './list-scan.ts';
import { createMatcher, type Matcher } from './matcher.ts';
import { reviewPass } from './passes.ts';
import { forgetMendedRefusals } from './refusals.ts';
import { rulesOf, surveyForScan } from './result-survey.ts';
import { selectBatches, type BatchRow } from './store.ts';

/** Connects a scan to its host, and that of a watched batch to its folder watch. */
export interface ScanObserver {
  /** Called before the folder is read, so that no file that arrives meanwhile is missed. */
  beforeFolder: (batch: BatchRow, folder: string) => Promise<void> | undefined;
  /** Returns the files that have stopped changing. The observer keeps track of the others. */
  filterStable: (batch: BatchRow, files: FoundFile[]) => FoundFile[];
  onHeld: (batch: BatchRow, sorted: SortedChunk) => void;
  /** A mount answers again, so there may be folders to read. */
  onMountAnswers: () => void;
}

const SCANNING = `
  SELECT id FROM batches WHERE state = 'active' AND folder_missing_at IS NULL AND name = coalesce(?, name)
  AND EXISTS (SELECT 1 FROM batch_folders WHERE batch_id = id)`;

const NEXT_FOLDER = `
  SELECT rel FROM batch_folders
  WHERE batch_id = ? AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE rel || '/' GLOB value) LIMIT 1`;

const FOLDER_DONE = `
  DELETE FROM batch_folders WHERE batch_id = :id AND rel = :rel AND :pass = (SELECT pass FROM batches WHERE id = :id)`;

interface Scan {
  folder: string;
  pass: number;
  matcher: Matcher;
  intake: Intake;
}

/** A batch that is moved keeps its pass. */
const isScanOf = ({ pass, spec }: BatchRow, scan?: Scan): boolean =>
  scan?.pass === pass && scan.folder === spec.folder;

/**
 * Scans each batch one folder at a time, and batches side by side, so that a slow drive delays only its own. An
 * interrupted folder is read again, but no file gets a second job.
 */
export class Scanner {
  readonly #context: QueueContext;
  readonly #dataFolder: string;
  readonly #observer: ScanObserver;
  readonly #stopping: AbortSignal;
  readonly #hung: HungFolders;
  readonly #scans = new Map<number, Scan>();
  readonly #reading = new Map<number, Promise<void>>();
  readonly #waiting = new Set<{ wake: () => void; fail: (error: unknown) => void }>();

  constructor(context: QueueContext, dataFolder: string, observer: ScanObserver, stopping: AbortSignal) {
    this.#context = context;
    this.#dataFolder = dataFolder;
    this.#observer = observer;
    this.#stopping = stopping;
    this.#hung = new HungFolders(context, observer.onMountAnswers);
  }

  /** Reads the next folder of the named batch, or of any batch. Returns false when none is left that can be read now. */
  async step(name?: string): Promise<boolean> {
    if (this.#stopping.aborted) return false;
    const scanning = this.#context.catalog.sql<{ id: number }>(SCANNING).all(name ?? null);
    const [read] = scanning.flatMap(({ id }) => this.#reading.get(id) ?? this.#startRead(id) ?? []);
    if (!read) return false;
    await (name === undefined ? new Promise<void>((wake, fail) => this.#waiting.add({ wake, fail })) : read);
    return true;
  }

  /** Ends a step of all batches early, so that the next one includes a batch that has just begun a pass. */
  wake(): void {
    for (const { wake } of this.#waiting) wake();
    this.#waiting.clear();
  }

  hasFolderToRead(batchId: number): boolean {
    return this.#nextFolder(batchId) !== undefined;
  }

  #nextFolder(batchId: number): string | undefined {
    const passedOver = JSON.stringify(this.#hung.patternsOf(batchId));
    return this.#context.catalog.sql<{ rel: string }>(NEXT_FOLDER).get(batchId, passedOver)?.rel;
  }

  #startRead(id: number): Promise<void> | undefined {
    const [batch] = selectBatches(this.#context, 'id = ?', id);
    if (!batch || !isScanOf(batch, this.#scans.get(id))) this.#hung.forget(id);
    const rel = this.#nextFolder(id);
    if (!batch || rel === undefined) return undefined;
    const read = this.#read(batch, rel).finally(() => this.#reading.delete(id));
    this.#reading.set(id, read);
    void read
      .catch((error: unknown) => this.#waiting.forEach(({ fail }) => fail(error)))
      .then(() => this.wake());
    return read;
  }

  #scanOf(batch: BatchRow, rel: string): Scan {
    const known = this.#scans.get(batch.id);
    if (known && isScanOf(batch, known) && rel !== '') return known;
    const matcher = createMatcher(batch.spec, this.#dataFolder);
    const scan = {
      pass: batch.pass,
      folder: batch.spec.folder,
      matcher,
      intake: new Intake(
        this.#context,
        matcher,
        passOf(batch),
        rulesOf(this.#context, batch, this.#dataFolder),
      ),
    };
    this.#scans.set(batch.id, scan);
    return scan;
  }

  async #read(batch: BatchRow, rel: string): Promise<void> {
    const { catalog } = this.#context;
    const { id, pass, spec } = batch;
    const { matcher, intake } = this.#scanOf(batch, rel);
    let hungMount: string | null = null;
    if (rel === '' && !(await checkFolder(this.#context, batch))) return;
    if (!(await surveyForScan(this.#context, batch, this.#dataFolder, this.#stopping))) return;
    if (spec.watch) await this.#observer.beforeFolder(batch, rel);
    for await (const chunk of isList(spec) ? scanLines(this.#context, batch) : listFolder(matcher, rel)) {
      if (this.#stopping.aborted) return;
      const files = spec.watch ? this.#observer.filterStable(batch, chunk.files) : chunk.files;
      const sorted = await intake.sort({ ...chunk, files });
      if (this.#stopping.aborted || !commitChunk(this.#context, batch, sorted)) return;
      if (spec.watch) this.#observer.onHeld(batch, sorted);
      hungMount ??= sorted.hungMount;
    }
    if (this.#stopping.aborted) return;
    // A folder that went during the scan reads as empty, and the pass would end without most of its files.
    if (hungMount === null && !(await checkFolder(this.#context, batch))) return;
    if (hungMount !== null) this.#hung.add(batch, rel, hungMount);
    catalog.transact(() => {
      if (hungMount === null) catalog.sql(FOLDER_DONE).run({ id, rel, pass });
      this.#hung.store(id);
      if (spec.job.out !== undefined) forgetMendedRefusals(this.#context, id);
      reviewPass(this.#context, id);
      catalog.mark('batches');
    });
    if (!catalog.sql('SELECT 1 FROM batch_folders WHERE batch_id = ?').get(id)) this.#scans.delete(id);
  }
}
