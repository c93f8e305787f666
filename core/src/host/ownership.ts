import { createApi, createFolderApi, type Api } from '../engine/api.ts';
import { assemble, assembleWithoutCatalog, type Assembly } from '../engine/compose.ts';
import type { ApiContext } from '../features/feature.ts';
import { openCatalog } from '../catalog/open.ts';
import { explainStorageError } from '../catalog/storage-errors.ts';
import type { Reply, StopMode } from '../contract/index.ts';
import { Runtime } from '../queue/runtime/runtime.ts';
import { thisMachine } from '../platform/machine.ts';
import { processProbe } from '../platform/process-probe.ts';
import { systemClock } from '../platform/system-clock.ts';
import type { Clock } from '../timers/clock.ts';
import { tryLock } from './lock.ts';

export interface OwnershipOptions extends Pick<Assembly, 'home' | 'sensors' | 'outputCapBytes'> {
  clock?: Clock | undefined;
  /** The environment from which the login shell starts. This process's, unless given. */
  env?: NodeJS.ProcessEnv | undefined;
}

/** A data folder while this process holds its lock. */
export interface Ownership extends ApiContext {
  api: Api;
  close: (mode: StopMode) => Promise<void>;
  unlock: () => void;
}

type Owner = Pick<Assembly, 'host' | 'replaceCatalog'>;

function open(options: OwnershipOptions, owner: Owner, unlock: () => void): Ownership {
  const { home, clock = systemClock, env = process.env, sensors, outputCapBytes } = options;
  const catalog = openCatalog(home);
  try {
    const runtime = new Runtime({ catalog, clock, processes: processProbe, machine: thisMachine });
    const parts = assemble(runtime, { home, env, sensors, outputCapBytes, ...owner });
    const close = (mode: StopMode): Promise<void> => runtime.close(mode).finally(parts.tasks.close);
    return { ...parts, api: createApi(parts), close, unlock };
  } catch (error) {
    catalog.close();
    throw explainStorageError(error, home);
  }
}

/** Null when another process holds the folder. */
export function tryOwn(options: OwnershipOptions, owner: Owner): Ownership | null {
  const unlock = tryLock(options.home);
  if (!unlock) return null;
  try {
    return open(options, owner, unlock);
  } catch (error) {
    unlock();
    throw error;
  }
}

/** Answers one request with no engine up: it runs no job, and holds the lock only meanwhile. */
export async function serveOnce(
  options: OwnershipOptions,
  method: string,
  input: unknown,
): Promise<Reply | null> {
  const { home, clock = systemClock, env = process.env, sensors } = options;
  const unlock = tryLock(home);
  if (!unlock) return null;

  let owned: Ownership | undefined;
  // It has written nothing that closing could lose, and a damaged catalog may refuse to close well.
  const close = async (): Promise<void> => owned?.close('wait').catch(() => {});
  const owner: Owner = { host: null, replaceCatalog: (swap) => close().then(swap) };
  let api: Api;
  try {
    api = (owned = open(options, owner, unlock)).api;
  } catch (error) {
    api = createFolderApi(assembleWithoutCatalog({ home, env, sensors, ...owner }, clock, error));
  }
  try {
    return await api(method, input);
  } finally {
    await close().finally(unlock);
  }
}
