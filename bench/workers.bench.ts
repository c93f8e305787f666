import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Call } from '../core/dist/contract/index.js';
import { RedisServer } from '../core/test/redis.ts';
import type { Sandbox } from '../core/test/sandbox.ts';
import { startWorker } from '../core/test/workers.ts';
import { test } from '../e2e/support/app.ts';
import { connectToEngine, resumedRate } from './engine-client.ts';
import { interleave, checkTarget, median, report } from './figures.ts';
import { watchCpu } from './process-metrics.ts';

const SLOTS = 2;
const JOBS_PER_SLOT = 16;

async function startRemoteQueue(sandbox: Sandbox): Promise<{ url: string; call: Call; pid: number }> {
  const { url } = await RedisServer.start(sandbox);
  await sandbox.json('queue', 'set', 'away', '--remote', url);
  await sandbox.json('settings', '--keep-backups', '0');
  const { pid } = await sandbox.serve();
  return { url, pid: Number(pid), call: await connectToEngine(sandbox) };
}

async function fill(call: Call, count: number, command: string[]): Promise<void> {
  await call('queues.pause', { name: 'away' });
  for (let job = 0; job < count; job += 1) await call('jobs.add', { command, queue: 'away', cwd: '/' });
}

test('jobs that wait half a second, on 1 to 8 workers', async ({ sandbox }) => {
  const { url, call } = await startRemoteQueue(sandbox);
  const on = (count: number) => async (): Promise<number> => {
    const options = { url, flags: ['--concurrency', String(SLOTS)] };
    const workers = await Promise.all(
      Array.from({ length: count }, (_, index) => startWorker(sandbox, `w${index}`, options)),
    );
    await fill(call, count * SLOTS * JOBS_PER_SLOT, ['sleep', '0.5']);
    const measured = await resumedRate(call, 'away');
    for (const worker of workers) worker.process.kill();
    await Promise.all(workers.map(({ exited }) => exited));
    return measured;
  };
  const rates = await interleave<'1' | '2' | '4' | '8'>('a second', 3, {
    '1': on(1),
    '2': on(2),
    '4': on(4),
    '8': on(8),
  });
  for (const count of ['2', '4', '8'] as const)
    checkTarget(`${count} workers ÷ linear`, rates[count] / (Number(count) * rates[1]), { atLeast: 0.85 });
});

test("the catalog's ceiling, with a worker that answers at once", async ({ sandbox }) => {
  const { url, call, pid } = await startRemoteQueue(sandbox);
  const options = JSON.stringify({ url, queue: 'away', key: sandbox.read('../data/remote.key').trim() });
  const script = join(import.meta.dirname, 'contestants/answering-worker.js');
  await once(spawn(process.execPath, [script, options], { env: sandbox.env }).stdout, 'data');
  const shares: number[] = [];
  await interleave('a second', 3, {
    async settled() {
      await fill(call, 10_000, ['true']);
      const share = watchCpu(pid);
      return resumedRate(call, 'away').finally(() => shares.push(share()));
    },
  });
  report({ "the engine's % of a core meanwhile": median(shares) });
});
