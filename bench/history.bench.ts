import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import type { DesktopApi, Method } from '../core/dist/contract/index.js';
import { Sandbox } from '../core/test/sandbox.ts';
import { APP_ARGUMENTS, expect, test as base } from '../e2e/support/app.ts';
import { connectToEngine } from './engine-client.ts';
import { interleave, checkTarget, median, report } from './figures.ts';
import { watchStalls } from './process-metrics.ts';
import { fillCatalog } from './large-catalog.ts';
import { BARE_ARGUMENTS, firstScreenMs } from './windows.ts';

const LISTS: [Method, object][] = [
  ['status', {}],
  ['overview', {}],
  ['timeline', { pastMs: 86_400_000, futureMs: 86_400_000 }],
  ['queues.list', {}],
  ...[
    {},
    { queue: 'photos' },
    { states: ['failed'] },
    { queue: 'idle', states: ['cancelled'] },
    { schedule: 'nightly' },
    { batch: 'resize' },
    { batch: 'resize', states: ['failed'] },
    { search: 'convert' },
    { search: 'IMG_4711.jpg' },
  ].flatMap((filter): [Method, object][] => [
    ['jobs.list', filter],
    ['jobs.count', filter],
  ]),
  ['jobs.list', { cursor: 1000 }],
];

let large: Sandbox;
const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  sandbox: ({}, provide) => provide(large),
});

async function startMs(sandbox: Sandbox): Promise<number> {
  const before = performance.now();
  const engine = await sandbox.serve();
  const tookMs = performance.now() - before;
  // The next start then has a crash to recover from.
  engine.kill('SIGKILL');
  await once(engine, 'exit');
  return tookMs;
}

test.describe('with a million finished jobs', () => {
  test.beforeAll(async () => {
    large = new Sandbox();
    await fillCatalog(large.home, 1_000_000);
    execFileSync('sync');
  });
  test.afterAll(() => large.remove());

  test('start and recovery', async () => {
    const none = new Sandbox();
    await none.json('queue', 'set', 'photos');
    const { empty, million } = await interleave('ms', 7, {
      empty: () => startMs(none),
      million: () => startMs(large),
    });
    none.remove();
    checkTarget('a million ÷ empty', million / empty, { atMost: 1.5 });
  });

  test('the first screen', async () => {
    const { bare, Lull } = await interleave('ms', 5, {
      bare: () => firstScreenMs(large, BARE_ARGUMENTS, /Bare/),
      Lull: () => firstScreenMs(large, APP_ARGUMENTS, /failed|succeeded|crash/),
    });
    checkTarget('Lull ÷ a bare window', Lull / bare, { atMost: 1.5 });
  });

  test('lists and filters', async ({ launch }) => {
    const { page, electron } = await launch('Queues');
    await expect(page.getByText('IMG_999999.jpg').first()).toBeVisible();
    const longestStall = await watchStalls(electron);
    for (const [method, input] of LISTS) {
      const timesMs = await page.evaluate(
        async (call) => {
          const { lull } = window as unknown as { lull: DesktopApi };
          const times = [];
          for (let round = 0; round < 3; round += 1) {
            const before = performance.now();
            const reply = await lull.call(call.method, call.input);
            if ('error' in reply) throw new Error(reply.error.message);
            times.push(performance.now() - before);
          }
          return times;
        },
        { method, input },
      );
      checkTarget(`${method} ${JSON.stringify(input)}, ms`, median(timesMs), { atMost: 100 });
    }
    checkTarget('longest stall, ms', await longestStall(), { atMost: 50 });
  });

  test('pruning all but 100,000', async ({ launch }) => {
    const { electron } = await launch('Queues');
    const call = await connectToEngine(large);
    const longestStall = await watchStalls(electron);
    const before = performance.now();
    await call('settings.set', { keepJobs: 100_000 });
    const finished = async (): Promise<number> =>
      call('jobs.count', {}).then(({ succeeded, failed }) => succeeded + failed);
    await expect.poll(finished, { timeout: 600_000 }).toBe(100_000);
    report({ 'time, ms': performance.now() - before });
    checkTarget('longest stall, ms', await longestStall(), { atMost: 50 });
  });
});
