import type { Api } from '../engine/api.ts';
import { catalogFile } from '../catalog/backup-files.ts';
import { COMPANIONS } from '../catalog/copying.ts';
import { explainStorageError } from '../catalog/storage-errors.ts';
import { Connection } from '../client/connection.ts';
import { engineSocket } from '../client/home.ts';
import { untilReached } from '../client/retry-connect.ts';
import {
  LullError,
  SECOND,
  toErrorData,
  toIso,
  type EngineInfo,
  type MissedRange,
  type Recovery,
  type Restoration,
  type StopMode,
} from '../contract/index.ts';
import { startDailyBackup } from '../features/upkeep/daily-backup.ts';
import { startNotifier } from '../features/notices/notifier.ts';
import { startPruning } from '../features/upkeep/pruning.ts';
import { serveQueues } from '../features/jobs/serve-queues.ts';
import { startTicking } from '../features/schedules/ticking.ts';
import { startWorkflowTimers } from '../features/workflows/workflow-timers.ts';
import { systemClock } from '../platform/system-clock.ts';
import { pause } from '../timers/clock.ts';
import { FolderGuard } from './folder-guard.ts';
import { lockFile } from './lock.ts';
import { ChangeFeed } from './change-feed.ts';
import { tryOwn, type Ownership, type OwnershipOptions } from './ownership.ts';
import { serveSocket, type SocketServer } from './socket-server.ts';
import { SleepMonitor } from '../features/presence/sleep-monitor.ts';

// A long catch-up goes on behind an engine that already answers.
const FIRST_TICK_WAIT_MS = 300;
// A folder is deleted file by file, so the first to go does not tell what will be left.
const DELETION_MS = 250;

const DISTURBED = toErrorData(
  new LullError(
    'unavailable',
    'Files of the data folder were deleted or moved while Lull ran, so it has not acted on this.',
    'Try again in a moment.',
  ),
);

export interface HostOptions extends OwnershipOptions {
  kind: EngineInfo['host'];
  /** False for a host that runs only what is drained. */
  serves?: boolean;
  onMissed?: (range: MissedRange) => void;
}

/** The process that owns a data folder: it decides when the engine is called, and answers the clients. */
export class Host {
  readonly api: Api;
  readonly changes: ChangeFeed;
  readonly #owned: Ownership;
  readonly #sleepMonitor: SleepMonitor;
  readonly #guard: FolderGuard;
  readonly #stopped = Promise.withResolvers<void>();
  #server: SocketServer | undefined;
  #stopping = false;
  #swapped: Promise<unknown> | null = null;
  #disturbed = false;
  #displaced = false;
  #loss: LullError | null = null;

  /** Takes the folder, or connects to the host that has it. `recovery` is what the new host found. */
  static reach(
    options: HostOptions,
  ): Promise<{ host: Host; recovery: Recovery } | { connection: Connection }> {
    const { home, kind, serves = true, clock = systemClock } = options;
    return untilReached<Awaited<ReturnType<typeof Host.reach>>>(home, async () => {
      const connection = await Connection.open(home);
      if (connection) return { connection };

      const info: EngineInfo = {
        pid: process.pid,
        host: kind,
        startedAt: toIso(clock.now()),
        mode: serves ? 'serving' : 'draining',
      };
      const owned = tryOwn(options, {
        host: { info, stop: (mode) => void host.stop(mode).catch(() => {}) },
        replaceCatalog: (swap) => host.#replaceCatalog(swap),
      });
      if (!owned) return null;
      const host: Host = new Host(owned);
      if (options.onMissed) owned.runtime.onMissed(options.onMissed);
      try {
        return { host, recovery: await host.#start(home, serves) };
      } catch (error) {
        await host.stop('leave').catch(() => {});
        throw explainStorageError(error, home);
      }
    });
  }

  private constructor(owned: Ownership) {
    this.#owned = owned;
    this.api = async (method, input) =>
      this.#holdsFolder() ? owned.api(method, input) : { error: DISTURBED };
    this.#guard = new FolderGuard(owned.home);
    this.#guard.hold(lockFile(owned.home), ...COMPANIONS.map((suffix) => catalogFile(owned.home) + suffix));
    this.changes = new ChangeFeed(owned.runtime.catalog, owned.runtime.clock);
    this.#sleepMonitor = new SleepMonitor(owned.runtime);
    this.#stopped.promise.catch(() => {});
  }

  /** Settles once the folder is free. It rejects if the last settlements could not be written. */
  get stopped(): Promise<void> {
    return this.#stopped.promise;
  }

  /** It stopped for a restore, or as its files were taken away, so whoever started it should start another. */
  get replaced(): boolean {
    return this.#swapped !== null || this.#displaced;
  }

  /** Says what became of a catalog that was taken away. */
  get loss(): LullError | null {
    return this.#loss;
  }

  get runningJobs(): number {
    return this.#owned.runtime.runner.runs.length;
  }

  /** Passes on the system's power event. */
  hint(event: 'suspend' | 'resume'): void {
    this.#sleepMonitor.hint(event);
  }

  /** Stops once no client's drain is left. A host this brief would otherwise never get through a sweep. */
  async stopWhenDrained(): Promise<void> {
    await this.#owned.drains.quiet();
    if (!this.#stopping) await this.#owned.tasks.outputCap.sweep();
    await this.stop('leave');
  }

  /** A second call can hurry a first that waits. */
  stop(mode: StopMode): Promise<void> {
    const closing = this.#owned.close(mode);
    // A catalog that is being replaced may be too damaged to close well.
    const closed = this.replaced ? closing.catch(() => {}) : closing;
    if (this.#stopping) closed.catch(() => {});
    else closed.finally(() => this.#leave()).then(this.#stopped.resolve, this.#stopped.reject);
    this.#stopping = true;
    return this.stopped;
  }

  async #replaceCatalog(swap: () => Promise<Restoration>): Promise<Restoration> {
    if (this.#stopping) throw new LullError('unavailable', 'The engine is stopping.', 'Try again.');
    const swapped = this.#owned.close('interrupt').then(swap, swap);
    this.#swapped = swapped.catch(() => {});
    void this.stop('interrupt');
    return swapped;
  }

  /** Begins to give the folder up if it does not. */
  #holdsFolder(): boolean {
    // A closed catalog has taken some of its files with it.
    if (!this.#disturbed && this.#owned.runtime.catalog.db.open && !this.#guard.intact) {
      this.#disturbed = true;
      this.#giveUpFolder().catch(() => {});
    }
    return !this.#disturbed;
  }

  async #giveUpFolder(): Promise<void> {
    const { runtime } = this.#owned;
    runtime.halt();
    await pause(systemClock, DELETION_MS);
    if (!runtime.catalog.db.open) return;
    // Closing the socket removes whatever is at its path, which could soon be the next host's.
    void this.#server?.refuse();
    this.#loss = this.#guard.salvage(runtime.catalog, runtime.clock.now());
    this.#displaced = !this.#stopping;
    // No engine could adopt the commands of a catalog that has gone, and one with a copy would start them again.
    if (this.#loss) await this.stop('interrupt');
    else if (!this.#stopping) await this.stop('leave');
  }

  async #start(home: string, serves: boolean): Promise<Recovery> {
    const { runtime, tasks, api, idle, batches, remotes } = this.#owned;
    runtime.owners.signIn();
    runtime.owners.dismissEarlierHosts();
    idle.closeLeftovers();
    runtime.onClosing = () => idle.finish();
    const recovery = await runtime.recoverer.recover('start');
    if (recovery.error) this.#sleepMonitor.recoverUntilDone('start', SECOND);

    const ticked = startTicking(runtime);
    await (serves ? Promise.race([ticked, pause(systemClock, FIRST_TICK_WAIT_MS)]) : ticked);

    batches.catchUp();
    // A drain would otherwise end before a pass that a crash cut short has given its files their jobs.
    if (!serves) while (await batches.scanner.step());

    this.#server = await serveSocket(
      home,
      api,
      this.changes,
      () => runtime.catalog.db.open && this.#holdsFolder(),
    );
    this.#guard.hold(engineSocket(home));
    idle.start(serves);
    batches.start(serves);
    remotes.start();
    if (serves) serveQueues(runtime, idle);
    if (serves) startNotifier(runtime);
    this.#sleepMonitor.start();
    startWorkflowTimers(runtime, () => this.#sleepMonitor.waking);
    startPruning(runtime);
    if (serves) startDailyBackup(runtime, home);
    tasks.outputCap.start();
    this.#guard.watch(() => this.#holdsFolder());
    this.#holdsFolder();
    return recovery;
  }

  /** The socket goes before the lock, or it could be the next host's socket that is removed. */
  async #leave(): Promise<void> {
    this.changes.close();
    this.#guard.close();
    await this.#swapped;
    await this.#server?.refuse();
    this.#owned.unlock();
    this.#server?.dismiss();
  }
}
