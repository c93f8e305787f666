import { catalogFile } from '../catalog/backup-files.ts';
import { SQLITE_FILE_SUFFIXES } from '../catalog/copying.ts';
import { explainStorageError } from '../catalog/storage-errors.ts';
import { Connection } from '../client/connection.ts';
import { engineSocket, lockFile } from '../client/home.ts';
import { retryUntilConnected } from '../client/retry-connect.ts';
import {
  LullError,
  toErrorData,
  toIso,
  type EngineInfo,
  type MissedRange,
  type Recovery,
  type Restoration,
  type StopMode,
} from '../contract/index.ts';
import type { Api } from '../engine/api.ts';
import { BuiltInTasks } from '../features/commands/built-in-tasks.ts';
import { servesQueues } from '../features/feature.ts';
import { Drains } from '../features/jobs/drains.ts';
import type { EngineLog, LogEvent } from '../features/log/engine-log.ts';
import {
  engineStopped,
  folderChanged,
  startFailed,
  stopFailed,
  type StopCause,
} from '../features/log/host-events.ts';
import { logUncaught } from '../features/log/uncaught.ts';
import { Presence } from '../features/presence/presence.ts';
import { SleepMonitor } from '../features/presence/sleep-monitor.ts';
import { onMissed } from '../features/schedules/events.ts';
import { platform } from '../platform/current.ts';
import { systemClock } from '../platform/system-clock.ts';
import { delay } from '../timers/clock.ts';
import { ChangeFeed } from './change-feed.ts';
import { FolderGuard } from './folder-guard.ts';
import { createLog, tryOwn, type Ownership, type OwnershipOptions } from './ownership.ts';
import { serveSocket, type SocketServer } from './socket-server.ts';

// A longer catch-up continues in the background while the engine serves requests.
const CATCH_UP_WAIT_MS = 300;
// A folder is deleted file by file, so the host waits this long before it checks what is left.
const DELETION_MS = 250;

const FILES_MOVED_ERROR = toErrorData(
  new LullError(
    'unavailable',
    'Files of the data folder were deleted or moved while Lull ran, so it refused the request.',
    'Try again in a moment.',
  ),
);

export interface HostOptions extends OwnershipOptions {
  kind: EngineInfo['host'];
  /** False for a host that runs only what is drained. */
  serves?: boolean;
  onMissed?: (range: MissedRange) => void;
  /** A caller that retries passes its own, so that repeated failures to start are counted and not each written. */
  log?: EngineLog;
}

/** The process that owns a data folder. It drives the engine and serves the clients. */
export class Host {
  readonly api: Api;
  readonly changes: ChangeFeed;
  readonly #owned: Ownership;

  readonly #guard: FolderGuard;
  readonly #stopped = Promise.withResolvers<void>();
  readonly #stopLoggingUncaught: () => void;
  #server: SocketServer | undefined;
  #stopWatchingSession: (() => void) | undefined;
  #stopping = false;
  #swapped: Promise<unknown> | null = null;
  #filesMoved = false;
  #stoppedForMovedFiles = false;
  #catalogLoss: LullError | null = null;

  /** Starts a host, or connects to the one that holds the folder. `recovery` is the new host's first recovery. */
  static startOrConnect(
    options: HostOptions,
  ): Promise<{ host: Host; recovery: Recovery } | { connection: Connection }> {
    const { home, kind, serves = true, clock = systemClock, log = createLog(options) } = options;
    return retryUntilConnected<Awaited<ReturnType<typeof Host.startOrConnect>>>(home, async () => {
      const connection = await Connection.open(home);
      if (connection) return { connection };

      const info: EngineInfo = {
        pid: process.pid,
        host: kind,
        startedAt: toIso(clock.now()),
        mode: serves ? 'serving' : 'draining',
      };
      const owned = tryOwn(options, {
        log,
        host: { info, stop: (mode) => void host.stop(mode, 'request').catch(() => {}) },
        replaceCatalog: (swap) => host.#replaceCatalog(swap),
      });
      if (!owned) return null;
      const host: Host = new Host(owned);
      if (options.onMissed) onMissed(owned.runtime.catalog, options.onMissed);
      try {
        return { host, recovery: await host.#start() };
      } catch (error) {
        await host.stop('leave', null).catch(() => {});
        throw explainStorageError(error, home);
      }
    }).catch((error: unknown) => {
      log.record(startFailed(error));
      if (!options.log) log.close();
      throw error;
    });
  }

  private constructor(owned: Ownership) {
    this.#owned = owned;
    this.api = async (method, input, key) =>
      this.#checkFolder() ? owned.api(method, input, key) : { error: FILES_MOVED_ERROR };
    const { catalog, clock, owner } = owned.runtime;
    this.#guard = new FolderGuard(owner.home);
    this.#guard.track(
      lockFile(owner.home),
      ...SQLITE_FILE_SUFFIXES.map((suffix) => catalogFile(owner.home) + suffix),
    );
    this.changes = new ChangeFeed(catalog, clock);
    this.#stopped.promise.catch(() => {});
    this.#stopLoggingUncaught = logUncaught(owned.log);
  }

  /** Settles once the folder is free. It rejects if the last settlements could not be written. */
  get stopped(): Promise<void> {
    return this.#stopped.promise;
  }

  /** The host stopped for a restore or because its files were moved or deleted, so its caller should start another. */
  get needsRestart(): boolean {
    return this.#swapped !== null || this.#stoppedForMovedFiles;
  }

  /** Set if the catalog was moved or deleted while the host ran. */
  get catalogLoss(): LullError | null {
    return this.#catalogLoss;
  }

  get runningJobs(): number {
    return this.#owned.runtime.runner.runs.length;
  }

  /** Forwards the system's suspend or resume event. */
  notePowerEvent(event: 'suspend' | 'resume'): void {
    this.#owned.runtime.get(SleepMonitor).handlePowerEvent(event);
  }

  /** The system is shutting down or logging the user out, and may kill this process as soon as this returns. */
  noteSessionEnd(): void {
    const { runtime } = this.#owned;
    void this.stop('leave', 'signal').catch(() => {});
    try {
      runtime.get(Presence).stop();
      runtime.owners.markClosed();
    } catch {
      // The catalog is already closed or cannot be written, and nothing can be done about either in time.
    }
  }

  /** Stops once every drain has ended. It sweeps the output first, since so brief a host would never finish a sweep. */
  async stopWhenDrained(): Promise<void> {
    await this.#owned.runtime.get(Drains).whenAllEnded();
    if (!this.#stopping) await this.#owned.runtime.get(BuiltInTasks).outputCap.sweep();
    await this.stop('leave', 'drained');
  }

  /**
   * While one call waits for running jobs, a second call with another mode can end them sooner. `cause` is for the log,
   * and is null if the start failed.
   */
  stop(mode: StopMode, cause: StopCause | null = 'request'): Promise<void> {
    const closing = this.#owned.close(mode);
    // A catalog that is being replaced may be too damaged to close cleanly.
    const closed = this.needsRestart ? closing.catch(() => {}) : closing;
    if (this.#stopping) closed.catch(() => {});
    else
      closed
        .catch((error: unknown) => {
          if (cause) this.#owned.log.record(stopFailed(error));
          throw error;
        })
        .finally(() => this.#releaseFolder(cause && engineStopped(cause, mode)))
        .then(this.#stopped.resolve, this.#stopped.reject);
    this.#stopping = true;
    return this.stopped;
  }

  async #replaceCatalog(swap: () => Promise<Restoration>): Promise<Restoration> {
    if (this.#stopping) throw new LullError('unavailable', 'The engine is stopping.', 'Try again.');
    const swapped = this.#owned.close('interrupt').then(swap, swap);
    this.#swapped = swapped.catch(() => {});
    void this.stop('interrupt', 'restore');
    return swapped;
  }

  /** Returns whether the data folder is intact. Stops the engine if its files were moved or deleted. */
  #checkFolder(): boolean {
    // Closing the catalog deletes its WAL and shared-memory files, which must not count as a deletion.
    if (!this.#filesMoved && this.#owned.runtime.catalog.db.open && !this.#guard.intact) {
      this.#filesMoved = true;
      this.#stopForMovedFiles().catch(() => {});
    }
    return !this.#filesMoved;
  }

  async #stopForMovedFiles(): Promise<void> {
    const { runtime } = this.#owned;
    runtime.stopClaiming();
    await delay(systemClock, DELETION_MS);
    if (!runtime.catalog.db.open) return;
    // Closing the socket removes whatever is at its path, which could soon be the next host's.
    void this.#server?.stopAccepting();
    this.#catalogLoss = this.#guard.backUpIfLost(runtime.catalog, runtime.clock.now());
    this.#owned.log.record(folderChanged(this.#catalogLoss));
    this.#stoppedForMovedFiles = !this.#stopping;
    // Commands are interrupted: no engine could adopt them without the catalog, and one with a copy would rerun them.
    if (this.#catalogLoss) await this.stop('interrupt', 'folder');
    else if (!this.#stopping) await this.stop('leave', 'folder');
  }

  async #start(): Promise<Recovery> {
    const { runtime, api } = this.#owned;
    const { features, owner } = runtime;
    runtime.owners.register();
    runtime.owners.closeEarlierHosts();
    for (const feature of features) feature.beforeRecovery?.(runtime);
    const recovery = await runtime.recoverer.recover('start');
    const caughtUp = Promise.all(features.map(async (feature) => feature.catchUp?.(runtime, recovery)));
    await (servesQueues(runtime) ? Promise.race([caughtUp, delay(systemClock, CATCH_UP_WAIT_MS)]) : caughtUp);
    this.#server = await serveSocket(
      owner.home,
      api,
      this.changes,
      () => runtime.catalog.db.open && this.#checkFolder(),
    );
    this.#guard.track(engineSocket(owner.home));
    for (const feature of features) feature.start?.(runtime);
    // The app hears of this through a window of its own.
    if (owner.host?.info.host !== 'desktop')
      this.#stopWatchingSession = platform.watchSessionEnd?.(() => this.noteSessionEnd());
    this.#guard.watch(() => this.#checkFolder());
    this.#checkFolder();
    return recovery;
  }

  /** The socket is closed before the lock is released, or closing it could remove the next host's socket. */
  async #releaseFolder(stopped: LogEvent | null): Promise<void> {
    const { log } = this.#owned;
    this.changes.close();
    this.#guard.close();
    this.#stopWatchingSession?.();
    await this.#swapped;
    await this.#server?.stopAccepting();
    this.#stopLoggingUncaught();
    if (stopped) {
      log.flush();
      log.record(stopped);
      log.close();
    }
    this.#owned.unlock();
    this.#server?.disconnectClients();
  }
}
