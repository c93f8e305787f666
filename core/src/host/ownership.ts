import { openCatalog } from '../catalog/open.ts';
import { explainStorageError } from '../catalog/storage-errors.ts';
import type { Reply, Restoration, StopMode } from '../contract/index.ts';
import { createApi, createFolderApi, type Api } from '../engine/api.ts';
import { compose } from '../engine/compose.ts';
import { OWNER_FEATURES } from '../engine/owner-features.ts';
import { BuiltInTasks } from '../features/commands/built-in-tasks.ts';
import type { FolderOwner, OwnerRuntime } from '../features/feature.ts';
import { EngineLog } from '../features/log/engine-log.ts';
import { catalogRestored } from '../features/log/host-events.ts';
import { logListeners } from '../features/log/listeners.ts';
import { thisMachine } from '../platform/machine.ts';
import { processProbe } from '../platform/process-probe.ts';
import { systemClock } from '../platform/system-clock.ts';
import type { Clock } from '../timers/clock.ts';
import { tryLock } from './lock.ts';

export interface OwnershipOptions extends Pick<FolderOwner, 'home' | 'sensors' | 'outputCapBytes'> {
  clock?: Clock | undefined;
  /** The environment in which the login shell starts. Defaults to this process's. */
  env?: NodeJS.ProcessEnv | undefined;
}

/** A data folder while this process holds its lock. */
export interface Ownership {
  runtime: OwnerRuntime;
  api: Api;
  log: EngineLog;
  close: (mode: StopMode) => Promise<void>;
  unlock: () => void;
}

type Holder = Pick<FolderOwner, 'host' | 'replaceCatalog'> & { log: EngineLog };

export function createLog({ home, clock = systemClock, env = process.env }: OwnershipOptions): EngineLog {
  return new EngineLog(home, clock, env);
}

function toOwner(
  { home, env = process.env, sensors, outputCapBytes }: OwnershipOptions,
  { host, replaceCatalog, log }: Holder,
): FolderOwner {
  const logRestore = (restoration: Restoration): Restoration => {
    log.record(catalogRestored(restoration));
    return restoration;
  };
  return {
    home,
    env,
    sensors,
    outputCapBytes,
    host,
    replaceCatalog: (swap) => replaceCatalog(() => swap().then(logRestore)),
  };
}

function open(options: OwnershipOptions, holder: Holder, unlock: () => void): Ownership {
  const { home, clock = systemClock } = options;
  const catalog = openCatalog(home);
  try {
    const owner = toOwner(options, holder);
    const { log } = holder;
    // The log is first, so that its entry for the start precedes those of the other features.
    const runtime = compose<FolderOwner>([logListeners(log), ...OWNER_FEATURES], {
      catalog,
      clock,
      processes: processProbe,
      machine: thisMachine,
      owner,
    });
    const close = (mode: StopMode): Promise<void> =>
      runtime.close(mode).finally(() => runtime.get(BuiltInTasks).close());
    return { runtime, api: createApi(runtime, log), log, close, unlock };
  } catch (error) {
    catalog.close();
    throw explainStorageError(error, home);
  }
}

/** Returns null if another process holds the folder. */
export function tryOwn(options: OwnershipOptions, holder: Holder): Ownership | null {
  const unlock = tryLock(options.home);
  if (!unlock) return null;
  try {
    return open(options, holder, unlock);
  } catch (error) {
    unlock();
    throw error;
  }
}

/** Handles one request when no engine is running. It runs no job, and holds the lock only for the request. */
export async function serveOnce(
  options: OwnershipOptions,
  method: string,
  input: unknown,
): Promise<Reply | null> {
  const { home, clock = systemClock } = options;
  const unlock = tryLock(home);
  if (!unlock) return null;

  let owned: Ownership | undefined;
  // Errors are ignored: every write is already committed, and a damaged catalog may not close cleanly.
  const close = async (): Promise<void> => owned?.close('wait').catch(() => {});
  const log = createLog(options);
  const holder: Holder = { host: null, log, replaceCatalog: (swap) => close().then(swap) };
  let api: Api;
  try {
    api = (owned = open(options, holder, unlock)).api;
  } catch (error) {
    api = createFolderApi(toOwner(options, holder), clock, error, log);
  }
  try {
    return await api(method, input);
  } finally {
    await close();
    log.close();
    unlock();
  }
}
