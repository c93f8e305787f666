import { expect, test } from 'vitest';
import { createScheduled } from '../../../test/scheduled.ts';
import { note } from '../../../test/world.ts';
import { DAY, HOUR, MINUTE } from '../../contract/index.ts';
import { listOpenIdleDrains, openIdleDrain } from '../idle/idle-drains.ts';
import { readPause, setPause } from '../idle/pause.ts';
import { startJob } from '../schedules/firings.ts';
import { takeNewlyOverdue } from '../schedules/overdue.ts';
import { requireSchedule } from '../schedules/store.ts';

async function rig() {
  const world = await createScheduled();
  const { engine, clock, add } = world;
  const { catalog, context } = world.runtime;
  engine.handle(note, () => {});
  add('@yearly', { alertAfterMs: HOUR });
  const pass = async (ms: number) => {
    clock.jump(ms);
    await engine.schedules.tick();
  };
  const succeed = async () => {
    catalog.transact(() => startJob(context, requireSchedule(context, 's'), null));
    await engine.drain();
  };
  return { ...world, pass, succeed };
}

test('a success that a wrong clock dated tomorrow counts as now, so the schedule becomes overdue', async () => {
  const { pass, succeed, schedule } = await rig();
  await pass(DAY);
  await succeed();
  await pass(-DAY + MINUTE);
  await pass(HOUR);
  expect(schedule()?.overdue).toBe(false);
  await pass(1);
  expect(schedule()?.overdue).toBe(true);
  await pass(DAY - HOUR);
  expect(schedule()?.overdue).toBe(true);
});

test('an alert that was sent by a wrong clock does not hold back the next', async () => {
  const { pass, succeed, runtime } = await rig();
  await pass(DAY);
  expect(takeNewlyOverdue(runtime.context)).toHaveLength(1);
  await pass(-DAY + MINUTE);
  await succeed();
  await pass(2 * HOUR);
  expect(takeNewlyOverdue(runtime.context)).toHaveLength(1);
});

test('a boot in 1970 does not make a schedule forget its last success', async () => {
  const { pass, succeed, schedule, clock } = await rig();
  await succeed();
  const [now, { lastSuccessAt }] = [clock.now(), schedule()];
  await pass(-now + MINUTE);
  await pass(now);
  expect(schedule()).toMatchObject({ lastSuccessAt, overdue: false });
});

test('a pause and an idle drain that began by a wrong clock begin now', async () => {
  const { pass, runtime, clock } = await rig();
  const { context } = runtime;
  await pass(40 * DAY);
  setPause(context, clock.now() + HOUR);
  openIdleDrain(context, 'idle', 'lull');
  await pass(-40 * DAY);
  expect(readPause(context)).toBe(clock.now() + HOUR);
  expect(listOpenIdleDrains(context)).toEqual([{ queue: 'idle', activeAt: clock.now() }]);
});
