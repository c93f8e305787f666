import { join } from 'node:path';
import { RedisServer } from '../core/test/redis.ts';
import { test } from '../e2e/support/app.ts';
import { interleave, checkTarget, report } from './figures.ts';
import { output } from './peers.ts';

const ROUNDS = 5;

function runContestant(script: string, options: object): Promise<string> {
  return output(process.execPath, [
    join(import.meta.dirname, 'contestants', script),
    JSON.stringify(options),
  ]);
}

const measurement =
  (contestant: string, measure: string, count: number, options: object = {}) =>
  async (): Promise<number> =>
    JSON.parse(
      await runContestant('measure.js', { contestant, measure, count, synchronous: 'normal', ...options }),
    ) as number;

test('draining 20,000 jobs', async ({ sandbox }) => {
  const { port: redisPort } = await RedisServer.start(sandbox);
  const rates = await interleave('a second', ROUNDS, {
    plainjob: measurement('plainjob', 'drain', 20_000),
    'Lull, 1 slot': measurement('lull', 'drain', 20_000),
    'Lull, 16 slots': measurement('lull', 'drain', 20_000, { slots: 16 }),
    'Lull, 16 slots, FULL': measurement('lull', 'drain', 20_000, { slots: 16, synchronous: 'full' }),
    'BullMQ, 64 slots': measurement('bullmq', 'drain', 20_000, { slots: 64, redisPort }),
  });
  checkTarget('16 slots ÷ plainjob', rates['Lull, 16 slots'] / rates.plainjob, { atLeast: 4 });
  checkTarget('16 slots ÷ BullMQ', rates['Lull, 16 slots'] / rates['BullMQ, 64 slots'], { atLeast: 1.5 });
  checkTarget('16 slots, FULL ÷ plainjob', rates['Lull, 16 slots, FULL'] / rates.plainjob, { atLeast: 3 });
  checkTarget('1 slot ÷ plainjob', rates['Lull, 1 slot'] / rates.plainjob, { atLeast: 0.8 });
});

for (const [measure, count] of Object.entries({ single: 20_000, batch: 100_000 })) {
  test(`enqueueing, ${measure}`, async () => {
    const rates = await interleave('a second', ROUNDS, {
      plainjob: measurement('plainjob', measure, count),
      Lull: measurement('lull', measure, count),
    });
    checkTarget('Lull ÷ plainjob', rates.Lull / rates.plainjob, { atLeast: 0.8 });
  });
}

test('draining with a million jobs waiting', async () => {
  const { few, million } = await interleave('a second', 3, {
    few: measurement('lull', 'drain', 20_000, { slots: 16 }),
    million: measurement('lull', 'drain', 20_000, { slots: 16, waiting: 1_000_000 }),
  });
  checkTarget('a million ÷ 20,000', million / few, { atLeast: 0.8 });
});

test('from enqueue to start, when idle', async ({ sandbox }) => {
  const { port: redisPort } = await RedisServer.start(sandbox);
  const times = await interleave('ms', ROUNDS, {
    BullMQ: measurement('bullmq', 'latency', 100, { redisPort }),
    Lull: measurement('lull', 'latency', 100),
    'Lull, FULL': measurement('lull', 'latency', 100, { synchronous: 'full' }),
  });
  checkTarget('Lull ÷ BullMQ', times.Lull / times.BullMQ, { atMost: 1 });
  checkTarget('Lull, FULL ÷ BullMQ', times['Lull, FULL'] / times.BullMQ, { atMost: 1 });
});

test('a million jobs through one engine', async ({ sandbox }) => {
  const { marks, longestStallMs } = JSON.parse(
    await runContestant('endurance.js', { home: sandbox.home }),
  ) as {
    marks: { jobs: number; memoryMb: number; diskMb: number }[];
    longestStallMs: number;
  };
  for (const { jobs, memoryMb, diskMb } of marks)
    report({ [`memory after ${jobs}, MB`]: memoryMb, [`disk after ${jobs}, MB`]: diskMb });
  const [half, end] = [marks.find(({ jobs }) => jobs >= 500_000), marks.at(-1)];
  for (const figure of ['memoryMb', 'diskMb'] as const)
    checkTarget(`${figure}, end ÷ half-way`, Number(end?.[figure]) / Number(half?.[figure]), { atMost: 1.1 });
  checkTarget('longest stall, ms', longestStallMs, { atMost: 50 });
});
