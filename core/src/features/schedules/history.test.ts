import { expect, test } from 'vitest';
import { createMeasuring } from '../../../test/measured.ts';
import { at } from '../../../test/scheduled.ts';
import { createFlows, doing } from '../../../test/workflows.ts';
import { DAY, describeUnusual, HOUR, LIMITS, MINUTE } from '../../contract/index.ts';
import { scheduleWorkflow } from '../../engine/engine-schedules.ts';
import { pruneJobs } from '../../queue/store/prune.ts';
import { warnAboutSuccess } from '../../queue/store/warn.ts';
import { scheduleContext } from './context.ts';
import { removeSchedule } from './editing.ts';
import { findPastRun } from './history-reader.ts';

async function create(tz?: string) {
  const world = await createMeasuring();
  world.add('@yearly', { tz });
  const { catalog } = world.runtime;
  return {
    ...world,
    history: (name = 's') => world.engine.schedules.history(name),
    rows: () =>
      ['runs', 'days'].map((table) => catalog.number(`SELECT count(*) AS value FROM schedule_${table}`)),
  };
}

test('a day has the means of its successes, counts its failures, and is a date in the zone of the schedule', async () => {
  const { runNow, end, history, jumpTo } = await create('Asia/Tokyo');
  for (const ending of [
    { activeMs: 1000, cpuMs: 500, peakBytes: 4000 },
    { activeMs: 3000 },
    { type: 'abandon', activeMs: 9000, cpuMs: 1 } as const,
  ]) {
    runNow();
    end(ending);
  }
  jumpTo('15:00');
  runNow();
  end({ type: 'abandon', activeMs: 5 });
  const nothing = { durationMs: null, longestMs: null, cpuMs: null, peakBytes: null };
  expect(history().days).toEqual([
    { day: '2027-03-03', succeeded: 0, failed: 1, ...nothing },
    {
      day: '2027-03-02',
      succeeded: 2,
      failed: 1,
      durationMs: 2000,
      longestMs: 3000,
      cpuMs: 500,
      peakBytes: 4000,
    },
  ]);
  expect(history().runs.map(({ result, durationMs }) => `${result} ${durationMs}`)).toEqual([
    'failed 5',
    'failed 9000',
    'ok 3000',
    'ok 1000',
  ]);
});

test('the figures outlast their jobs', async () => {
  const { nights, history, runtime, clock } = await create();
  nights([60, 60, 60, 60, 60, 180, 180, 180]);
  const before = history();
  expect(before.slowdown).toEqual({ ratio: 3, fromMs: MINUTE, toMs: 3 * MINUTE });
  clock.jump(DAY);
  await pruneJobs(runtime.context, { maxAgeMs: HOUR, maxJobs: 0 }, runtime.stopping);
  expect(before.runs.every(({ isJobKept }) => isJobKept)).toBe(true);
  expect(history()).toEqual({ ...before, runs: before.runs.map((run) => ({ ...run, isJobKept: false })) });
});

test('only the latest runs and days are kept, and a day from a wrong clock leaves like any other', async () => {
  const { nights, history, rows, clock } = await create();
  clock.jump(50 * 365 * DAY);
  nights([1]);
  clock.jump(-50 * 365 * DAY);
  nights(Array<number>(LIMITS.historyDays - 1).fill(2));
  expect(history().days.at(-1)).toMatchObject({ day: expect.stringMatching(/^2077/), durationMs: 1000 });
  expect(history().lastRun?.durationMs).toBe(2000);
  nights([2]);
  expect(rows()).toEqual([LIMITS.historyRuns, LIMITS.historyDays]);
  expect(history().days.filter(({ day }) => day.startsWith('2077'))).toEqual([]);
});

test('a day counts the runs that are no longer among the latest', async () => {
  const { runNow, end, history } = await create();
  for (let run = 0; run < 150; run += 1) {
    runNow();
    end({ activeMs: run < 50 ? 4000 : 1000 });
  }
  expect(history().days).toMatchObject([{ succeeded: 150, durationMs: 2000 }]);
});

test('a rename keeps the history, and a new schedule takes none from a removed one of its name', async () => {
  const { nights, history, engine, runtime, runNow, end, add, rows } = await create();
  nights([60, 60, 60]);
  engine.schedules.rename('s', 't');
  expect(history('t').usual.durationMs).toBe(MINUTE);
  runNow('t');
  removeSchedule(scheduleContext(runtime), 't');
  add('@yearly', {}, 't');
  const leftOver = end({ activeMs: 1000 });
  expect(rows()).toEqual([0, 0]);
  expect(history('t')).toMatchObject({ lastRun: null, usual: { durationMs: null }, runs: [], days: [] });
  expect(findPastRun(runtime.context, leftOver)).toBeNull();
});

test('a retry adds its ending to the failure, and the job is judged by its latest', async () => {
  const { nights, runNow, end, history, engine, runtime } = await create();
  nights([60, 60, 60, 60, 60]);
  const id = runNow();
  end({ type: 'abandon', activeMs: HOUR });
  const remark = (): string | undefined => {
    const run = findPastRun(runtime.context, id);
    return run ? describeUnusual(run) : undefined;
  };
  expect(remark()).toBe('Took 60 times the usual 1m.');
  engine.retry(id);
  expect(remark()).toBeUndefined();
  end({ activeMs: MINUTE });
  expect(remark()).toBe('');
  expect(history().runs.slice(0, 2)).toMatchObject([
    { jobId: id, result: 'ok' },
    { jobId: id, result: 'failed' },
  ]);
});

test('a skip, a cancel and an attempt that is tried again are left out, and a backfill counts when it ends', async () => {
  const { runNow, end, work, history, engine, clock } = await create();
  runNow();
  await work('skipped');
  engine.cancel(runNow());
  await engine.schedules.backfill('s', { from: at('2026-12-31T00:00'), to: at('2027-01-02T00:00') });
  end({ type: 'retry', activeMs: 7 });
  expect(history().runs).toEqual([]);
  clock.jump(HOUR);
  await work();
  expect(history()).toMatchObject({ runs: [{ result: 'ok', cpuMs: null }], days: [{ day: '2027-03-02' }] });
});

test('a success that becomes a warning shows so, also to another process that had read it', async () => {
  const { nights, runtime, join } = await create();
  const other = join().engine.schedules;
  nights([1]);
  expect(other.history('s').lastRun?.result).toBe('ok');
  warnAboutSuccess(runtime.context, 1, 'Its hook failed');
  expect(other.history('s').lastRun?.result).toBe('warning');
});

test('a workflow is one run, measured from its start to its end', async () => {
  const { engine, pass } = createFlows();
  const workflow = { name: 'flow', steps: [doing('a'), { sleepMs: 150_000 }, doing('b')] };
  engine.schedules.declare([scheduleWorkflow({ name: 's', cron: '@hourly', workflow })]);
  await pass(HOUR);
  await engine.schedules.tick();
  await pass();
  expect(engine.schedules.history('s').runs).toEqual([]);
  await pass(150_000);
  expect(engine.schedules.history('s').runs).toMatchObject([
    { jobId: 1, measured: 'workflow', durationMs: 150_000, cpuMs: null, peakBytes: null },
  ]);
});

test('a workflow that is retried has no duration, which would include the time that it lay failed', async () => {
  const { engine, pass, failing } = createFlows();
  const workflow = { name: 'flow', steps: [{ sleepMs: MINUTE }, doing('a')] };
  engine.schedules.declare([scheduleWorkflow({ name: 's', cron: '@hourly', workflow })]);
  failing.add('a');
  await pass(HOUR);
  await engine.schedules.tick();
  await pass();
  await pass(MINUTE);
  failing.clear();
  await pass(HOUR);
  engine.workflows.retry(1);
  await pass();
  expect(engine.schedules.history('s').runs).toMatchObject([
    { result: 'ok', durationMs: null },
    { result: 'failed', durationMs: MINUTE },
  ]);
});
