import { describeError, MINUTE, plural, SECOND } from '../../contract/index.ts';
import type { JobRun } from '../../queue/handlers.ts';
import type { Outcome } from '../../queue/outcome.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { OwnerRuntime } from '../feature.ts';
import { beginPass } from './defining.ts';
import { FolderWatch, SETTLE_MS } from './folder-watch.ts';
import type { FoundFile } from './listing.ts';
import { createMatcher } from './matcher.ts';
import { commitSlice, Scanner } from './scanner.ts';
import { addFolder, readProblems, requireBatch, selectBatches, type BatchRow } from './store.ts';
import { describeBatchWarning } from './warning.ts';

const SCAN = 'scan';
const WATCH = 'watch';
// A network drive sends no events, and a folder that was replaced has lost its watcher.
const READ_AGAIN_MS = 5 * MINUTE;
const READ_AGAIN_WHEN_DEAF_MS = 30 * SECOND;

interface Watched {
  batch: BatchRow;
  watch: FolderWatch;
  readAt: number;
}

/** Walks and watches the folders of batches. */
export class BatchScanning {
  readonly scanner: Scanner;
  readonly #runtime: Runtime;
  readonly #home: string;
  readonly #watched = new Map<number, Watched>();
  #watching = false;

  constructor(runtime: OwnerRuntime) {
    const { home } = runtime.owner;
    this.#runtime = runtime;
    this.#home = home;
    this.scanner = new Scanner(
      runtime.context,
      home,
      {
        entering: (batch, folder) => this.#watchOf(batch)?.enter(folder),
        settled: (batch, files) => this.#settled(batch, files),
      },
      runtime.stopping,
    );
  }

  /** Has the watched folders read again, for what arrived while Lull was off. */
  rescanWatched(): void {
    const { context, catalog } = this.#runtime;
    for (const { id } of this.#wanted()) catalog.transact(() => addFolder(context, id, ''));
  }

  start(watches: boolean): void {
    const { catalog, clock, timers, stopping } = this.#runtime;
    this.#watching = watches;
    const scan = async (): Promise<TimerResult> =>
      (await this.scanner.step())
        ? successResult(1, { type: 'continue' })
        : successResult(0, { type: 'stop' });
    timers.ensure(SCAN, withRetry(scan));
    if (watches)
      timers.ensure(
        WATCH,
        withRetry(() => this.#look()),
      );
    catalog.onChange((topic) => {
      if (topic !== 'batches') return;
      timers.request(SCAN, clock.now());
      if (watches) timers.request(WATCH, clock.now() + SECOND);
    });
    stopping.addEventListener('abort', () => this.#watched.forEach(({ watch }) => watch.close()));
  }

  #wanted(): BatchRow[] {
    return selectBatches(this.#runtime.context, `state = 'active' AND spec ->> 'watch'`);
  }

  /** Each pass has a watch of its own, since it may have other patterns. */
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

  /** With no watch, a file that is still fresh is left for the engine, which reads the folder again when it starts. */
  #settled(batch: BatchRow, files: FoundFile[]): FoundFile[] {
    const freshSince = this.#runtime.clock.now() - SETTLE_MS;
    const watch = this.#watchOf(batch);
    for (const file of files) if (file.stats.ctimeMs > freshSince) watch?.hold(file);
    return files.filter((file) => file.stats.ctimeMs <= freshSince);
  }

  async #look(): Promise<TimerResult> {
    const { catalog, clock, context, stopping } = this.#runtime;
    const wanted = new Map(this.#wanted().map((batch) => [batch.id, batch]));
    let [taken, afterMs] = [0, Infinity];
    for (const [id, entry] of this.#watched) {
      const { batch, watch } = entry;
      if (!wanted.has(id)) {
        watch.close();
        this.#watched.delete(id);
        continue;
      }
      try {
        for await (const slice of watch.look()) {
          if (stopping.aborted || !commitSlice(context, batch, slice)) break;
          taken += slice.files.length;
        }
      } catch (error) {
        watch.missedEvents = true;
        throw error;
      }
      const restMs = watch.rootMoved ? 0 : watch.missedEvents ? READ_AGAIN_WHEN_DEAF_MS : READ_AGAIN_MS;
      if (Math.abs(clock.now() - entry.readAt) >= restMs && !wanted.get(id)?.scanning) {
        catalog.transact(() => addFolder(context, id, ''));
        [watch.missedEvents, watch.rootMoved, entry.readAt] = [false, false, clock.now()];
      }
      afterMs = Math.min(afterMs, watch.waiting ? SECOND / 2 : READ_AGAIN_WHEN_DEAF_MS);
    }
    return successResult(taken, afterMs === Infinity ? { type: 'stop' } : { type: 'recur', afterMs });
  }

  /** It ends with the walk and not with the files' jobs, for which it would be holding a slot. */
  async runPass({ payload: { batch: name }, signal }: JobRun<{ batch: string }>): Promise<Outcome> {
    const { catalog, context, stopping } = this.#runtime;
    try {
      const { id, state } = requireBatch(context, name);
      if (state !== 'active')
        return { type: 'abandon', reason: `Batch "${name}" is ${state}. Resume it to have it repeated` };
      catalog.transact(() => beginPass(context, id, 'never'));
    } catch (error) {
      return { type: 'abandon', reason: describeError(error) };
    }
    while (await this.scanner.step(name)) signal.throwIfAborted();
    if (stopping.aborted) return { type: 'interrupted' };

    const { id, taken, warning, spec } = requireBatch(context, name);
    const { problems, problemCount } = readProblems(context, id);
    const unreadable = problems.find(({ path }) => path === spec.folder);
    if (warning ?? unreadable)
      return {
        type: 'retry',
        reason: warning
          ? describeBatchWarning(warning)
          : `The folder ${spec.folder} cannot be read. ${unreadable?.message}`,
      };
    return {
      type: 'done',
      reason: `Gave ${plural(taken, 'file')} a job${problemCount > 0 ? `, and left out ${plural(problemCount, 'place')}` : ''}`,
    };
  }
}
