import { join } from 'node:path';
import { RedisServer } from '../core/test/redis.ts';
import { test } from '../e2e/support/app.ts';
import { interleave, judge, report } from './figures.ts';
import { output } from './peers.ts';

const ROUNDS = 5;

function inProcess(script: string, terms: object): Promise<string> {
  return output(process.execPath, [join(import.meta.dirname, 'contestants', script), JSON.stringify(terms)]);
}

const of =
  (contestant: string, measure: string, count: number, terms: object = {}) =>
  async (): Promise<number> =>
    JSON.parse(
      await inProcess('measure.js', { contestant, measure, count, synchronous: 'normal', ...terms }),
    ) as number;

test('draining 20,000 jobs', async ({ sandbox }) => {
  const { port: redisPort } = await RedisServer.start(sandbox);
  const rates = await interleave('a second', ROUNDS, {
    plainjob: of('plainjob', 'drain', 20_000),
    'Lull, 1 slot': of('lull', 'drain', 20_000),
    'Lull, 16 slots': of('lull', 'drain', 20_000, { slots: 16 }),
    'Lull, 16 slots, FULL': of('lull', 'drain', 20_000, { slots: 16, synchronous: 'full' }),
    'BullMQ, 64 slots': of('bullmq', 'drain', 20_000, { slots: 64, redisPort }),
  });
  judge('16 slots ÷ plainjob', rates['Lull, 16 slots'] / rates.plainjob, { atLeast: 4 });
  judge('16 slots ÷ BullMQ', rates['Lull, 16 slots'] / rates['BullMQ, 64 slots'], { atLeast: 1.5 });
  judge('16 slots, FULL ÷ plainjob', rates['Lull, 16 slots, FULL'] / rates.plainjob, { atLeast: 3 });
  judge('1 slot ÷ plainjob', rates['Lull, 1 slot'] / rates.plainjob, { atLeast: 0.8 });
});

for (const [measure, count] of Object.entries({ single: 20_000, batch: 100_000 })) {
  test(`enqueueing, ${measure}`, async () => {
    const rates = await interleave('a second', ROUNDS, {
      plainjob: of('plainjob', measure, count),
      Lull: of('lull', measure, count),
    });
    judge('Lull ÷ plainjob', rates.Lull / rates.plainjob, { atLeast: 0.8 });
  });
}

test('draining with a million jobs waiting', async () => {
  const { few, million } = await interleave('a second', 3, {
    few: of('lull', 'drain', 20_000, { slots: 16 }),
    million: of('lull', 'drain', 20_000, { slots: 16, waiting: 1_000_000 }),
  });
  judge('a million ÷ 20,000', million / few, { atLeast: 0.8 });
});

test('from enqueue to start, when idle', async ({ sandbox }) => {
  const { port: redisPort } = await RedisServer.start(sandbox);
  const times = await interleave('ms', ROUNDS, {
    BullMQ: of('bullmq', 'latency', 100, { redisPort }),
    Lull: of('lull', 'latency', 100),
    'Lull, FULL': of('lull', 'latency', 100, { synchronous: 'full' }),
  });
  judge('Lull ÷ BullMQ', times.Lull / times.BullMQ, { atMost: 1 });
  judge('Lull, FULL ÷ BullMQ', times['Lull, FULL'] / times.BullMQ, { atMost: 1 });
});

test('a million jobs through one engine', async ({ sandbox }) => {
  const { marks, longestStallMs } = JSON.parse(await inProcess('endurance.js', { home: sandbox.home })) as {
    marks: { jobs: number; memoryMb: number; diskMb: number }[];
    longestStallMs: number;
  };
  for (const { jobs, memoryMb, diskMb } of marks)
    report({ [`memory after ${jobs}, MB`]: memoryMb, [`disk after ${jobs}, MB`]: diskMb });
  const [half, end] = [marks.find(({ jobs }) => jobs >= 500_000), marks.at(-1)];
  for (const figure of ['memoryMb', 'diskMb'] as const)
    judge(`${figure}, end ÷ half-way`, Number(end?.[figure]) / Number(half?.[figure]), { atMost: 1.1 });
  judge('longest stall, ms', longestStallMs, { atMost: 50 });
});
