// Prints the figures of docs/measurements.md. `npm run bench` runs it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, type App } from './app.ts';
import { createFiles } from './files.ts';
import { beginHistory, type History } from './history.ts';
import { isStopped } from './processes.ts';
import { moveMouse } from './user.ts';

const LULLS = 30;
const SETTLE_MS = 10_000;

function megabytes(pid: number, file: string, field: string): number {
  const [, kilobytes] =
    new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? [];
  return Number(kilobytes) / 1024;
}

function report(figures: Record<string, number>): void {
  for (const [name, value] of Object.entries(figures)) console.log(`    ${name}: ${Math.round(value)}`);
}

function family(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
    readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').split(' ').filter(Boolean),
  );
  return [pid, ...children.map(Number).flatMap(family)];
}

function totalMemory({ pid }: App): number {
  return family(pid).reduce((sum, member) => sum + megabytes(member, 'smaps_rollup', 'Pss'), 0);
}

/** Answers with the way to read the longest stall of the main process's event loop from now on, in ms. */
async function watchStalls(electron: App['electron']): Promise<() => Promise<number>> {
  const delays = await electron.evaluateHandle(() => {
    const histogram = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 5 });
    histogram.enable();
    return histogram;
  });
  return () => delays.evaluate(({ max }) => max / 1e6);
}

test.describe.configure({ timeout: 600_000 });

test('from input to a stopped job', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'set', 'idle', '--idle-after', '2s');
  await launch();
  await sandbox.json('add', '--queue', 'idle', '--', 'sleep 3600 & echo $$ $! > pids; wait');
  await expect.poll(() => sandbox.read('pids')).toMatch(/\n$/);
  const pids = sandbox.read('pids').trim().split(' ').map(Number);

  const timesMs: number[] = [];
  while (timesMs.length < LULLS) {
    while (pids.some(isStopped)) await sleep(10);
    // Input must fall anywhere between two of the engine's looks at the idle clock.
    await sleep(200 + Math.random() * 400);
    const before = performance.now();
    const moved = moveMouse();
    while (!pids.every(isStopped)) await sleep(1);
    timesMs.push(performance.now() - before);
    await moved;
  }
  timesMs.sort((a, b) => a - b);
  report({ lulls: LULLS, 'median, ms': timesMs[LULLS / 2] ?? NaN, 'worst, ms': Math.max(...timesMs) });
});

for (const count of [10_000, 100_000]) {
  test(`enqueueing ${count} files`, async ({ launch, sandbox }) => {
    createFiles(sandbox.path('files'), count);
    // Otherwise the catalog's first flush would wait for all those files too.
    execFileSync('sync');
    await sandbox.json('queue', 'set', 'later', '--when', 'manual');
    const { electron, pid } = await launch('Queues');
    await sleep(SETTLE_MS / 2);
    const longestStall = await watchStalls(electron);
    const resident = (): number => megabytes(pid, 'status', 'VmRSS');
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

test('memory with the window open and closed', async ({ launch }) => {
  const app = await launch();
  await sleep(SETTLE_MS);
  report({ 'open, processes': family(app.pid).length, 'open, MB': totalMemory(app) });
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
  await sleep(SETTLE_MS);
  report({ 'closed, processes': family(app.pid).length, 'closed, MB': totalMemory(app) });
});
