import type { Queue } from '../jobs/queues.ts';
import type { Remote } from './remotes.ts';

/** The jobs and slots of a queue's workers. The engine counts every job that it has handed over as running. */
export interface RemoteLoad {
  handedOver: number;
  /** Of those, the jobs that a worker has started. */
  started: number;
  /** The rest. */
  unstarted: number;
  workers: number;
  slots: number;
}

export function loadOf(remotes: Pick<Remote, 'handedOver' | 'workers'>[]): RemoteLoad {
  const load = { handedOver: 0, started: 0, workers: 0, slots: 0 };
  for (const { handedOver, workers } of remotes) {
    const responding = workers.filter(({ state }) => state !== 'silent');
    const running = responding.reduce((sum, worker) => sum + worker.running, 0);
    load.handedOver += handedOver;
    // A worker's last heartbeat can be older than the results received since.
    load.started += Math.min(running, handedOver);
    load.workers += responding.length;
    load.slots += responding.reduce((sum, worker) => sum + worker.slots, 0);
  }
  return { ...load, unstarted: load.handedOver - load.started };
}

/** A remote queue has its workers' slots. `remotes` are the queue's own. */
export function slotsOf(
  { counts, flushing, concurrency, remote }: Queue,
  remotes: Remote[],
): { used: number; slots: number } {
  const { handedOver, started, slots } = loadOf(remotes);
  const here = remote === null;
  return {
    used: started + (here ? Math.max(0, counts.running - handedOver - flushing) : 0),
    slots: slots + (here ? concurrency : 0),
  };
}
