import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '../e2e/support/app.ts';
import { createFiles } from '../e2e/support/files.ts';
import { beginHistory, type History } from '../e2e/support/history.ts';
import { isStopped } from '../e2e/support/processes.ts';
import { moveMouse } from '../e2e/support/mouse.ts';
import { median, report } from './figures.ts';
import { residentMb, watchStalls } from './process-metrics.ts';

const LULLS = 30;
const SETTLE_MS = 5000;

test('from input to a stopped job', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'set', 'idle', '--idle-after', '2s');
  await launch();
  await sandbox.json('add', '--queue', 'idle', '--', 'sleep 3600 & echo $$ $! > pids; wait');
  await expect.poll(() => sandbox.read('pids')).toMatch(/\n$/);
  const pids = sandbox.read('pids').trim().split(' ').map(Number);

  const timesMs: number[] = [];
  while (timesMs.length < LULLS) {
    while (pids.some(isStopped)) await sleep(10);
    // Input must fall anywhere between two of the engine's readings of the idle time.
    await sleep(200 + Math.random() * 400);
    const before = performance.now();
    const moved = moveMouse();
    while (!pids.every(isStopped)) await sleep(1);
    timesMs.push(performance.now() - before);
    await moved;
  }
  report({ lulls: LULLS, 'median, ms': median(timesMs), 'worst, ms': Math.max(...timesMs) });
});

for (const count of [10_000, 100_000]) {
  test(`enqueueing ${count} files`, async ({ launch, sandbox }) => {
    createFiles(sandbox.path('files'), count);
    // Otherwise the catalog's first flush would wait for all those files too.
    execFileSync('sync');
    await sandbox.json('queue', 'set', 'later', '--when', 'manual');
    const { electron, pid } = await launch('Queues');
    await sleep(SETTLE_MS);
    const longestStall = await watchStalls(electron);
    const resident = (): number => residentMb(pid);
    const samples = [resident()];
    const sampling = setInterval(() => samples.push(resident()), 20);

    const before = performance.now();
    await sandbox.json('each', 'files', '--queue', 'later', '--', 'true');
    await expect
      .poll(() => sandbox.json('batch', 'list'), { timeout: 500_000 })
      .toMatchObject([{ total: count }]);
    clearInterval(sampling);
    report({
      'time, ms': performance.now() - before,
      'main process before, MB': samples[0] ?? NaN,
      'main process at its peak, MB': Math.max(...samples),
      'longest stall, ms': await longestStall(),
    });
  });
}

const BACKLOGS: Record<string, (history: History, index: number) => Promise<unknown>> = {
  '1,000 schedules a day overdue': ({ call }, index) =>
    call('schedules.add', {
      name: `s${index}`,
      cron: `${index % 60} * * * *`,
      job: { command: 'true', queue: 'later' },
    }),
  '100,000 due timers over 1,000 workflows': ({ call }) =>
    call('workflows.start', { text: `steps: [parallel: [${'sleep: 1h, '.repeat(100)}], wait: go]` }),
};

for (const [backlog, add] of Object.entries(BACKLOGS)) {
  test(`starting with ${backlog}`, async ({ launch, sandbox }) => {
    const history = beginHistory(sandbox, 86_400_000);
    await history.call('queues.set', { name: 'later', when: 'manual' });
    for (let index = 0; index < 1000; index += 1) await add(history, index);
    await history.stop();

    const { electron } = await launch();
    const longestStall = await watchStalls(electron);
    const before = performance.now();
    const done = async (): Promise<boolean> => {
      const [{ jobs }, [recovery]] = [await sandbox.json('status'), await sandbox.json('recoveries')];
      return jobs.pending >= 1000 || recovery?.timers.fired === 100_000;
    };
    await expect.poll(done, { timeout: 500_000 }).toBe(true);
    report({ 'time, ms': performance.now() - before, 'longest stall, ms': await longestStall() });
  });
}
