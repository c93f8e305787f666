import { prepareHome } from '../../../catalog/home.ts';
import { explainStorageError } from '../../../catalog/storage-errors.ts';
import {
  formatDuration,
  isRefusal,
  LullError,
  parseInput,
  parseRemote,
  queueSettings,
} from '../../../contract/index.ts';
import { checkName } from '../../../queue/store/queues.ts';
import { readKey } from '../key.ts';
import { Layout } from '../layout.ts';
import { DEFAULT_LEASE_MS, SHORTEST_LEASE_MS } from '../lease.ts';
import { connect } from '../redis.ts';
import { Seal } from '../seal.ts';
import { parsePathMap } from './path-map.ts';
import { keyFits } from './post.ts';
import { Worker, workshopsIn, type WorkerOptions } from './worker.ts';
import { clearDeadWorkshops } from './workshop.ts';

export interface WorkerRequest extends Omit<WorkerOptions, 'address' | 'key' | 'map' | 'leaseMs'> {
  remote: string;
  keyFile?: string | undefined;
  map: string[];
  leaseMs?: number | undefined;
}

/** Refuses what waiting will not mend, such as a wrong password. A Redis that is merely away is waited for. */
export async function startWorker({
  remote,
  keyFile,
  map,
  leaseMs = DEFAULT_LEASE_MS,
  ...options
}: WorkerRequest): Promise<Worker> {
  const { home, env, clock, queue, name } = options;
  checkName('queue', queue);
  checkName('worker', name);
  parseInput(queueSettings, { concurrency: options.slots });
  if (leaseMs < SHORTEST_LEASE_MS)
    throw new LullError(
      'invalid',
      'The lease is too short.',
      `Give at least ${formatDuration(SHORTEST_LEASE_MS)}.`,
    );
  const { url, password } = parseRemote(remote);
  const address = { url, password: password ?? env.LULL_REMOTE_PASSWORD ?? null };
  const checked = { address, map: parsePathMap(map), key: await readKey(home, env, keyFile), leaseMs };

  const fits = await connect(address).then(
    (redis) =>
      keyFits(redis, new Layout(queue), new Seal(checked.key, queue)).finally(() => redis.disconnect()),
    (error: unknown) => (isRefusal(error) ? Promise.reject(error) : true),
  );
  if (!fits)
    throw new LullError(
      'invalid',
      `This worker's key is not the one that queue "${queue}" is signed with.`,
      'Copy remote.key again from the data folder of the Lull that has the queue. If that key is new, restart that Lull first.',
    );
  prepareHome(home);
  await clearDeadWorkshops(workshopsIn(home), clock);
  try {
    return new Worker({ ...options, ...checked });
  } catch (error) {
    throw explainStorageError(error, home);
  }
}
