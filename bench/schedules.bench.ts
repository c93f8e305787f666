import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, SECOND, unwrap, type Call } from '../core/dist/contract/index.js';
import { Host } from '../core/dist/host/host.js';
import { createTestClock, type TestClock } from '../core/dist/index.js';
import { Sandbox } from '../core/test/sandbox.ts';
import { expect, test } from '../e2e/support/app.ts';
import { checkTarget, interleave } from './figures.ts';

const [FEW, MANY] = [100, 5000];
const MIDNIGHT = Date.parse('2027-03-02T00:00:00Z');

interface Served {
  clock: TestClock;
  call: Call;
  stop: () => Promise<void>;
}

/** A host in this process, whose clock stands just before midnight. It uses no processor until its clock is moved. */
async function serveSchedules(total: number, cronOf: (index: number) => string): Promise<Served> {
  const sandbox = new Sandbox();
  const clock = createTestClock(MIDNIGHT - SECOND);
  const started = await Host.startOrConnect({
    home: sandbox.home,
    kind: 'headless',
    env: sandbox.env,
    clock,
  });
  if (!('host' in started)) throw new Error('Another host is up.');
  const { host } = started;
  const call: Call = async (method, input) => unwrap<typeof method>(await host.api(method, input));
  await call('settings.set', { keepBackups: 0 });
  for (let index = 0; index < total; index += 1) {
    const job = { command: ['true'], cwd: '/' };
    await call('schedules.add', {
      name: `s${index}`,
      cron: cronOf(index),
      overlap: 'skip',
      tz: 'UTC',
      alertAfterMs: 30 * DAY,
      job,
    });
  }
  await clock.advance(0);
  return { clock, call, stop: () => host.stop('leave').then(() => sandbox.remove()) };
}

/** Moves the clock on by a second, and waits until the jobs that this makes due have succeeded. */
async function runNext({ clock, call }: Served, jobs: number): Promise<void> {
  const { succeeded } = await call('jobs.count', {});
  await clock.advance(SECOND);
  do await sleep(jobs > 1 ? 200 : 10);
  while ((await call('jobs.count', {})).succeeded < succeeded + jobs);
}

async function cpuMsPerJob(jobs: number, work: () => Promise<void>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / jobs;
}

async function compare(
  cronOf: (index: number) => string,
  measure: (served: Served, total: number) => Promise<number>,
): Promise<void> {
  const [few, many] = [await serveSchedules(FEW, cronOf), await serveSchedules(MANY, cronOf)];
  try {
    const costs = await interleave('ms a job', 3, {
      '100 schedules': () => measure(few, FEW),
      '5,000 schedules': () => measure(many, MANY),
    });
    expect(await many.call('jobs.count', {})).toMatchObject({ failed: 0, pending: 0 });
    checkTarget('5,000 ÷ 100', costs['5,000 schedules'] / costs['100 schedules'], { atMost: 2 });
  } finally {
    await Promise.all([few.stop(), many.stop()]);
  }
}

/** Sets the clock to a second before the next midnight, where every timing here begins. */
async function skipToMidnight({ clock }: Served): Promise<void> {
  clock.jump(Math.ceil(clock.now() / DAY + 1e-9) * DAY - SECOND - clock.now());
  await clock.advance(0);
}

test('the cost of a job among many schedules that are due together', () =>
  compare(
    () => '@daily',
    async (served, total) => {
      await skipToMidnight(served);
      return cpuMsPerJob(total, () => runNext(served, total));
    },
  ));

test('the cost of a job among many schedules that are due one by one', () => {
  const JOBS = 33;
  const secondOfDay = (index: number): string =>
    `${index % 60} ${Math.floor(index / 60) % 60} ${Math.floor(index / 3600)} * * *`;
  return compare(secondOfDay, (served) =>
    cpuMsPerJob(JOBS, async () => {
      for (let job = 0; job < JOBS; job += 1) await runNext(served, 1);
    }),
  );
});
