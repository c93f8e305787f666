import { createApi, type Api } from '../api/api.ts';
import { assemble, type Assembly } from '../api/assemble.ts';
import type { ApiContext } from '../api/context.ts';
import { openCatalog } from '../catalog/open.ts';
import type { Reply, StopMode } from '../contract/index.ts';
import { System } from '../engine/system.ts';
import { thisMachine } from '../os/machine.ts';
import { processProbe } from '../os/process-probe.ts';
import { systemClock } from '../os/system-clock.ts';
import type { Clock } from '../timers/clock.ts';
import { tryLock } from './lock.ts';

export interface OwnershipOptions extends Pick<Assembly, 'home' | 'senses' | 'outputCapBytes'> {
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

/** Null when another process holds the folder. */
export function tryOwn(options: OwnershipOptions, host: ApiContext['host']): Ownership | null {
  const { home, clock = systemClock, env = process.env, senses, outputCapBytes } = options;
  const unlock = tryLock(home);
  if (!unlock) return null;
  try {
    const system = new System({
      catalog: openCatalog(home),
      clock,
      processes: processProbe,
      machine: thisMachine,
    });
    const parts = assemble(system, { home, env, senses, outputCapBytes, host });
    return {
      ...parts,
      api: createApi(parts),
      close: (mode) => system.close(mode).finally(parts.tasks.close),
      unlock,
    };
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
  const owned = tryOwn(options, null);
  if (!owned) return null;
  try {
    return await owned.api(method, input);
  } finally {
    await owned.close('wait').finally(owned.unlock);
  }
}
