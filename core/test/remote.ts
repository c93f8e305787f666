import { expect } from 'vitest';
import type { JobDetail, Remote } from '../src/contract/index.ts';
import type { HostOptions } from '../src/host/host.ts';
import { startHosted, type Hosted } from './hosted.ts';
import { RedisServer } from './redis.ts';
import { startWorker, type WorkerProcess, type WorkerSettings } from './workers.ts';

export interface RemoteHost extends Hosted {
  redis: RedisServer;
  /** Starts a worker. Its commands get its name in `$WHERE`. */
  addWorker: (name: string, settings?: Partial<WorkerSettings>) => Promise<WorkerProcess>;
  /** Adds a job to the remote queue. */
  send: Hosted['add'];
  job: (id: number) => Promise<JobDetail>;
  remote: () => Promise<Remote | undefined>;
  /** Waits for a command to have written its process id to the file `pid`. */
  pid: () => Promise<number>;
}

/** A host whose queue `away` goes to a real Redis. */
export async function startRemoteHost(options: Partial<HostOptions> = {}): Promise<RemoteHost> {
  const hosted = await startHosted(options);
  const { sandbox, call, add } = hosted;
  const redis = await RedisServer.start(sandbox);
  await call('queues.set', { name: 'away', remote: redis.url });
  return {
    ...hosted,
    redis,
    addWorker: (name, settings) => startWorker(sandbox, name, { url: redis.url, ...settings }),
    send: (what, more) => add(what, { queue: 'away', ...more }),
    job: (id) => call('jobs.get', { id }),
    remote: async () => (await call('remotes.list', {}))[0],
    async pid() {
      await expect.poll(() => sandbox.read('pid')).toMatch(/\n$/);
      return Number(sandbox.read('pid'));
    },
  };
}
