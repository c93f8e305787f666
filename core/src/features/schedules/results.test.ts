import { expect, test } from 'vitest';
import { at, createScheduled } from '../../../test/scheduled.ts';
import { note } from '../../../test/world.ts';
import { DAY, HOUR, MINUTE, scheduleHealth } from '../../contract/index.ts';
import { dismissFailure } from '../../queue/store/failures.ts';
import { scheduleContext } from './context.ts';
import { removeSchedule } from './editing.ts';
import { dismissScheduleFailure, listFailedBackfills, listFailingSchedules } from './results.ts';

/** An hourly schedule, added at 07:30. */
async function createHourly(settings = {}) {
  const world = await createScheduled();
  const { engine, runtime } = world;
  let fails = false;
  engine.handle(note, () => (fails ? { type: 'abandon', reason: 'No space' } : undefined));
  world.add('@hourly', settings);
  async function drain(result: 'fail' | 'succeed'): Promise<void> {
    fails = result === 'fail';
    await engine.drain();
  }
  return {
    ...world,
    context: runtime.context,
    failing: () => listFailingSchedules(runtime.context).map(({ jobId }) => jobId),
    runAt: async (time: string, result: 'fail' | 'succeed') => {
      await world.tickUntil(time);
      await drain(result);
    },
    backfill: async (from: string, to: string, result: 'fail' | 'succeed') => {
      await engine.schedules.backfill('s', { from: at(from), to: at(to) });
      await drain(result);
    },
  };
}

test('a failure stays through a backfill that succeeds, and goes when a later occurrence does', async () => {
  const { runAt, backfill, failing, schedule, engine } = await createHourly();
  const health = () => engine.schedules.list().map(scheduleHealth)[0];
  await runAt('08:00', 'fail');
  await backfill('01:00', '03:00', 'succeed');
  expect(failing()).toEqual([1]);
  expect(schedule()).toMatchObject({
    failure: { jobId: 1, reason: 'No space', dueAt: '2027-03-02T08:00:00.000Z' },
    lastSuccessAt: null,
  });
  expect(health()).toBe('failed');
  await runAt('09:00', 'succeed');
  expect([failing(), health()]).toEqual([[], 'active']);
});

test('a later occurrence that is cancelled does not hide a failure', async () => {
  const { runAt, tickUntil, engine, failing } = await createHourly();
  await runAt('08:00', 'fail');
  await tickUntil('09:00');
  engine.cancel(2);
  expect(failing()).toEqual([1]);
});

test('failed backfills leave the health alone, and are listed until they are run again or dismissed', async () => {
  const { runAt, backfill, failing, context } = await createHourly();
  await runAt('08:00', 'succeed');
  await backfill('01:00', '03:00', 'fail');
  expect([failing(), listFailedBackfills(context)]).toEqual([[], [{ schedule: 's', total: 3, jobId: 4 }]]);
  await backfill('03:00', '03:00', 'succeed');
  expect(listFailedBackfills(context)).toEqual([{ schedule: 's', total: 2, jobId: 3 }]);
  expect(dismissScheduleFailure(context, 's')).toBe(true);
  expect(listFailedBackfills(context)).toEqual([]);
});

test('a failed time of a backfill stays listed though its later times succeed, or its second run is cancelled', async () => {
  const { runAt, backfill, context, engine } = await createHourly();
  await backfill('01:00', '02:00', 'fail');
  expect(listFailedBackfills(context)).toEqual([{ schedule: 's', total: 1, jobId: 1 }]);
  await backfill('03:00', '03:00', 'succeed');
  const listed = [{ schedule: 's', total: 2, jobId: 2 }];
  expect(listFailedBackfills(context)).toEqual(listed);
  await engine.schedules.backfill('s', { from: at('01:00'), to: at('01:00') });
  engine.cancel(4);
  expect(listFailedBackfills(context)).toEqual(listed);
  await runAt('08:00', 'succeed');
  expect(listFailedBackfills(context)).toEqual([]);
});

test('a dismissed failure is out of sight, and the next failure is not', async () => {
  const { runAt, failing, context } = await createHourly();
  await runAt('08:00', 'fail');
  expect([dismissScheduleFailure(context, 's'), dismissScheduleFailure(context, 's')]).toEqual([true, false]);
  expect(failing()).toEqual([]);
  await runAt('09:00', 'fail');
  expect(failing()).toEqual([2]);
  dismissFailure(context, 2);
  expect(failing()).toEqual([]);
});

test('pruning keeps the job of the latest failure, and not of an earlier one', async () => {
  const { runAt, clock, engine, failing } = await createHourly();
  await runAt('08:00', 'fail');
  await runAt('09:00', 'fail');
  clock.jump(31 * DAY);
  expect(await engine.prune()).toBe(1);
  expect([failing(), engine.job(2).state]).toEqual([[2], 'failed']);
});

test('a failure whose job is gone is still shown, and can be dismissed', async () => {
  const { runAt, context, failing } = await createHourly();
  await runAt('08:00', 'fail');
  context.catalog.db.exec('DELETE FROM jobs');
  expect(failing()).toEqual([1]);
  dismissScheduleFailure(context, 's');
  expect(failing()).toEqual([]);
});

test('removing a schedule dismisses its failures, and a new one of its name starts clean', async () => {
  const { runAt, runtime, engine, add, failing, schedule } = await createHourly();
  await runAt('08:00', 'fail');
  removeSchedule(scheduleContext(runtime), 's');
  add('@hourly');
  expect(engine.job(1)).toMatchObject({ state: 'failed', dismissed: true });
  expect(failing()).toEqual([]);
  expect(schedule()).toMatchObject({ failure: null, recent: [], fired: 0 });
});

test('an overdue schedule is still overdue after a pause', async () => {
  const { engine, clock, schedule } = await createHourly({ alertAfterMs: HOUR });
  clock.jump(HOUR + 1);
  engine.schedules.pause('s');
  clock.jump(DAY);
  engine.schedules.pause('s');
  engine.schedules.resume('s');
  expect(schedule()?.overdue).toBe(true);
});

test('the time that a schedule is paused does not count towards overdue, and the time before does', async () => {
  const { engine, clock, schedule } = await createHourly({ alertAfterMs: HOUR });
  clock.jump(20 * MINUTE);
  engine.schedules.pause('s');
  clock.jump(DAY);
  engine.schedules.resume('s');
  clock.jump(40 * MINUTE);
  expect(schedule()?.overdue).toBe(false);
  clock.jump(1);
  expect(schedule()?.overdue).toBe(true);
});
