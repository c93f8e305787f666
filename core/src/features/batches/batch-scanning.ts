import {
  describeError,
  isRefusal,
  itemNoun,
  LullError,
  MINUTE,
  plural,
  SECOND,
} from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { JobRun } from '../../queue/handlers.ts';
import type { Outcome } from '../../queue/outcome.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { OwnerRuntime } from '../feature.ts';
import { withList } from './lists/receive.ts';
import { rulesOf } from './result-survey.ts';
import { beginScan } from './start-batch.ts';
import { commitChunk } from './commit-chunk.ts';
import { checkFolder } from './folder-presence.ts';
import { forgetGoneFiles } from './gone-files.ts';
import { FolderWatch, STABLE_AFTER_MS } from './folder-watch.ts';
import { Intake, passOf, type SortedChunk } from './intake.ts';
import type { FoundFile } from './listing.ts';
import { createMatcher } from './matcher.ts';
import { holdPass } from './pass-holds.ts';
import { joinPass } from './passes.ts';
import { describeLeftOut } from './problems.ts';
import { findHungMount } from './scan-waits.ts';
import { Scanner } from './scanner.ts';
import { addFolder, findBatch, readProblems, requireBatch, selectBatches, type BatchRow } from './store.ts';
import { describeBatchWarning } from './warning.ts';

const SCAN = 'scan';
const WATCH = 'watch';
// A network drive sends no events, and a folder that was replaced has lost its watcher.
const RESCAN_MS = 5 * MINUTE;
const RESCAN_AFTER_MISSED_EVENTS_MS = 30 * SECOND;
/** A file that never stops changing keeps a pass open no longer than this. */
const LONGEST_GAP_IN_ARRIVALS_MS = 30 * SECOND;

const LIST_FIELDS = ['from', 'zero'] as const;

function requireActive(batch: BatchRow): BatchRow {
  if (batch.state === 'active') return batch;
  throw new LullError(
    'conflict',
    `Batch "${batch.name}" is ${batch.state}. Resume it so that it can run again`,
  );
}

interface Watched {
  batch: BatchRow;
  watch: FolderWatch;
  readAt: number;
}

/** Scans and watches the folders of batches. */
export class BatchScanning {
  readonly scanner: Scanner;
  readonly #runtime: Runtime;
  readonly #home: string;
  readonly #watched = new Map<number, Watched>();
  /** By batch, the arrivals that are being taken now, and that make one pass. */
  readonly #stretches = new Map<number, { takenAt: number; release: () => void }>();
  #watching = false;
  #hasStarted = false;

  constructor(runtime: OwnerRuntime) {
    const { home } = runtime.owner;
    this.#runtime = runtime;
    this.#home = home;
    this.scanner = new Scanner(
      runtime.context,
      home,
      {
        beforeFolder: (batch, folder) => this.#watchOf(batch)?.addFolder(folder),
        filterStable: (batch, files) => this.#filterStable(batch, files),
        onHeld: (batch, sorted) => this.#comeBackTo(batch, sorted),
        onMountAnswers: () => this.#requestScan(),
      },
      runtime.stopping,
    );
  }

  /** Queues a scan of each watched folder, to find the files that arrived while Lull was off. */
  rescanWatched(): void {
    const { context, catalog } = this.#runtime;
    for (const { id } of this.#listWatchedBatches()) catalog.transact(() => addFolder(context, id, ''));
  }

  start(watches: boolean): void {
    const { catalog, clock, timers, stopping } = this.#runtime;
    this.#watching = watches;
    this.#hasStarted = true;
    const scan = async (): Promise<TimerResult> =>
      (await this.scanner.step())
        ? successResult(1, { type: 'continue' })
        : successResult(0, { type: 'stop' });
    timers.ensure(SCAN, withRetry(scan));
    if (watches)
      timers.ensure(
        WATCH,
        withRetry(() => this.#checkWatches()),
      );
    catalog.onChange((topic) => {
      if (topic !== 'batches') return;
      this.#requestScan();
      if (watches) timers.request(WATCH, clock.now() + SECOND);
    });
    stopping.addEventListener('abort', () => this.#watched.forEach(({ watch }) => watch.close()));
  }

  #requestScan(): void {
    const { clock, timers, stopping } = this.#runtime;
    if (!this.#hasStarted || stopping.aborted) return;
    timers.request(SCAN, clock.now());
    this.scanner.wake();
  }

  #listWatchedBatches(): BatchRow[] {
    return selectBatches(this.#runtime.context, `state = 'active' AND spec ->> 'watch'`);
  }

  /** Each scan that is asked for gets its own watch, because its patterns may differ. */
  #watchOf(batch: BatchRow): FolderWatch | undefined {
    const { clock, timers, stopping } = this.#runtime;
    if (!this.#watching || stopping.aborted) return undefined;
    const known = this.#watched.get(batch.id);
    if (known?.batch.pass === batch.pass) return known.watch;
    known?.watch.close();
    const watch = new FolderWatch(createMatcher(batch.spec, this.#home), clock.now, () =>
      timers.request(WATCH, clock.now() + SECOND / 4),
    );
    this.#watched.set(batch.id, { batch, watch, readAt: clock.now() });
    return watch;
  }

  /** With no watch, a recently changed file is skipped. The engine finds it when it scans the folder at start. */
  #filterStable(batch: BatchRow, files: FoundFile[]): FoundFile[] {
    const freshSince = this.#runtime.clock.now() - STABLE_AFTER_MS;
    const watch = this.#watchOf(batch);
    for (const file of files) if (file.stats.ctimeMs > freshSince) watch?.hold(file);
    return files.filter((file) => file.stats.ctimeMs <= freshSince);
  }

  /** Has the watch look again at the files that are not whole, or not old enough, yet. */
  #comeBackTo(batch: BatchRow, { held, filtered }: SortedChunk): void {
    // A scan finds those that need longer.
    const horizon = this.#runtime.clock.now() + 2 * RESCAN_MS;
    const known = this.#watched.get(batch.id);
    if (known?.batch.pass !== batch.pass) return;
    for (const { file } of held) known.watch.hold(file);
    for (const { file, until } of filtered)
      if (until !== null && until < horizon) known.watch.holdUntil(file, until);
  }

  async #takeArrivals({ batch, watch }: Watched): Promise<number> {
    const { context, stopping } = this.#runtime;
    const intake = new Intake(context, watch.matcher, passOf(batch), rulesOf(context, batch, this.#home));
    let taken = 0;
    for await (const { gone, ...chunk } of watch.checkArrivals()) {
      if (stopping.aborted) break;
      const sorted = await intake.sort(chunk);
      if (stopping.aborted || !commitChunk(context, batch, sorted, gone)) break;
      this.#comeBackTo(batch, sorted);
      watch.missedEvents ||= sorted.hungMount !== chunk.hungMount;
      if (sorted.due.length > 0) this.#extendStretch(batch.id);
      taken += sorted.due.length;
    }
    return taken;
  }

  #extendStretch(batchId: number): void {
    const { clock, context } = this.#runtime;
    const release = this.#stretches.get(batchId)?.release ?? holdPass(context, batchId);
    this.#stretches.set(batchId, { takenAt: clock.now(), release });
  }

  #endStretches(): void {
    for (const [id, { takenAt, release }] of this.#stretches) {
      const isRecent = Math.abs(this.#runtime.clock.now() - takenAt) < LONGEST_GAP_IN_ARRIVALS_MS;
      if (isRecent && this.#watched.get(id)?.watch.hasArrivals) continue;
      release();
      this.#stretches.delete(id);
    }
  }

  async #checkWatches(): Promise<TimerResult> {
    const { catalog, clock, context, stopping } = this.#runtime;
    const active = new Map(this.#listWatchedBatches().map((batch) => [batch.id, batch]));
    let [taken, afterMs] = [0, Infinity];
    for (const [id, entry] of this.#watched) {
      const { watch } = entry;
      if (!active.has(id)) {
        watch.close();
        this.#watched.delete(id);
        continue;
      }
      try {
        taken += await this.#takeArrivals(entry);
      } catch (error) {
        watch.missedEvents = true;
        throw error;
      }
      if (stopping.aborted) break;
      const rescanMs = watch.rootMoved ? 0 : watch.missedEvents ? RESCAN_AFTER_MISSED_EVENTS_MS : RESCAN_MS;
      if (Math.abs(clock.now() - entry.readAt) >= rescanMs && !this.scanner.hasFolderToRead(id)) {
        catalog.transact(() => addFolder(context, id, ''));
        [watch.missedEvents, watch.rootMoved, entry.readAt] = [false, false, clock.now()];
      }
      afterMs = Math.min(afterMs, watch.hasArrivals ? SECOND / 2 : RESCAN_AFTER_MISSED_EVENTS_MS);
      afterMs = Math.min(afterMs, Math.max(watch.nextRipeAt - clock.now(), SECOND / 2));
    }
    this.#endStretches();
    return successResult(taken, afterMs === Infinity ? { type: 'stop' } : { type: 'recur', afterMs });
  }

  /** Runs the job that repeats a batch. It ends with the scan: waiting for the files' jobs would occupy their slot. */
  async runPass({ payload: { batch: name }, signal, jobId }: JobRun<{ batch: string }>): Promise<Outcome> {
    const { catalog, context, stopping } = this.#runtime;
    try {
      const before = requireBatch(context, name);
      if (await checkFolder(context, before)) await forgetGoneFiles(context, before);
      if (stopping.aborted) return { type: 'interrupted' };
      requireActive(requireBatch(context, name));
      await withList(context, before.spec, {}, (list) =>
        catalog.transact(() => {
          signal.throwIfAborted();
          const batch = requireActive(requireBatch(context, name));
          // An edit has given it another list meanwhile.
          const isSameList = LIST_FIELDS.every((field) => batch.spec[field] === before.spec[field]);
          beginScan(context, batch, 'never', isSameList ? list : undefined);
          joinPass(context, batch, jobId);
        }),
      );
    } catch (error) {
      if (error instanceof HungMountError || signal.aborted) throw error;
      // A list's file may be back, or whole, at the next attempt.
      const mayPass = findBatch(context, name)?.state === 'active' && isRefusal(error);
      return { type: mayPass ? 'retry' : 'abandon', reason: describeError(error) };
    }
    while (await this.scanner.step(name)) signal.throwIfAborted();
    if (stopping.aborted) return { type: 'interrupted' };

    const scanned = requireBatch(context, name);
    const { id, taken, warning, spec } = scanned;
    const hungMount = findHungMount(context, scanned);
    if (hungMount !== null) throw new HungMountError(hungMount);
    const { problems, problemCount } = readProblems(context, id);
    const unreadable = problems.find(({ path }) => path === spec.folder);
    if (warning) return { type: 'retry', reason: describeBatchWarning(warning) };
    if (scanned.folderMissingAt !== null)
      return { type: 'retry', reason: `The folder ${spec.folder} is missing. The batch waits for it` };
    if (unreadable)
      return { type: 'retry', reason: `The folder ${spec.folder} cannot be read. ${unreadable.message}` };
    const leftOut = problemCount > 0 ? `, and left out ${describeLeftOut(problemCount, itemNoun(spec))}` : '';
    return { type: 'done', reason: `Added jobs for ${plural(taken, itemNoun(spec))}${leftOut}` };
  }
}
