import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, MINUTE, SECOND, unwrap, type Call } from '../core/dist/contract/index.js';
import { Host } from '../core/dist/host/host.js';
import { createTestClock, type TestClock } from '../core/dist/index.js';
import { Sandbox } from '../core/test/sandbox.ts';
import { expect, test } from '../e2e/support/app.ts';
import { checkTarget, interleave } from './figures.ts';

const [FEW, MANY] = [100, 5000];
const MIDNIGHT = Date.parse('2027-03-02T00:00:00Z');

interface Served {
  host: Host;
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
  await clock.advance(0);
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
  return { host, clock, call, stop: () => host.stop('leave').then(() => sandbox.remove()) };
}

async function countSucceeded({ call }: Served): Promise<number> {
  return (await call('jobs.count', {})).succeeded;
}

async function cpuMs(work: () => Promise<void>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

// These two ask for one job, since a count of all would cost more with more schedules.
async function waitForFiring({ host }: Served, id: number): Promise<void> {
  while ('error' in (await host.api('jobs.get', { id }))) await sleep(20);
}

async function waitForJob(served: Served, id: number): Promise<void> {
  await waitForFiring(served, id);
  while ((await served.call('jobs.get', { id })).finishedAt === null) await sleep(20);
}

async function newestJobId({ call }: Served): Promise<number> {
  return (await call('jobs.list', { limit: 1 })).items[0]?.id ?? 0;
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
  const midnight = (Math.floor(clock.now() / DAY) + 1) * DAY;
  if (midnight - clock.now() <= SECOND) return;
  // A jump leaves the timers where they are, so time must pass until the ticker has seen it.
  clock.jump(midnight - MINUTE - clock.now());
  await clock.advance(MINUTE - SECOND);
}

test('the cost of a job among many schedules that are due together', () =>
  compare(
    () => '@daily',
    async (served, total) => {
      const { call, clock } = served;
      await call('queues.pause', { name: 'default' });
      await skipToMidnight(served);
      const [firstId, before] = [(await newestJobId(served)) + 1, await countSucceeded(served)];
      const firingMs = await cpuMs(async () => {
        await clock.advance(SECOND);
        await waitForFiring(served, firstId + total - 1);
      });
      // Only the first are run, because they are claimed while the most are waiting.
      const runningMs = await cpuMs(async () => {
        await call('queues.resume', { name: 'default' });
        await waitForJob(served, firstId + FEW - 1);
        await call('queues.pause', { name: 'default' });
      });
      const ran = (await countSucceeded(served)) - before;
      await call('jobs.cancel', { filter: { states: ['pending'] } });
      await expect.poll(() => call('jobs.count', {})).toMatchObject({ running: 0 });
      return firingMs / total + runningMs / ran;
    },
  ));

test('the cost of a job among many schedules that are due one by one', () => {
  const JOBS = 33;
  const secondOfDay = (index: number): string =>
    `${index % 60} ${Math.floor(index / 60) % 60} ${Math.floor(index / 3600)} * * *`;
  return compare(secondOfDay, async (served) => {
    const firstId = (await newestJobId(served)) + 1;
    const totalMs = await cpuMs(async () => {
      for (let job = 0; job < JOBS; job += 1) {
        await served.clock.advance(SECOND);
        await waitForJob(served, firstId + job);
      }
    });
    return totalMs / JOBS;
  });
});
