import { expect, test } from 'vitest';
import { doing } from '../../../test/workflows.ts';
import { createWorld, note, START } from '../../../test/world.ts';
import { DAY } from '../../contract/index.ts';
import { scheduleWorkflow } from '../../index.ts';
import { startJob } from '../schedules/firings.ts';
import { requireSchedule } from '../schedules/store.ts';

test('the steps of a Run now are scheduled for when it was asked for, however long it waited', async () => {
  const { engine, clock, runtime } = createWorld();
  const { catalog, context } = runtime;
  const dates: (number | null)[] = [];
  engine.handle(note, ({ scheduledFor }) => void dates.push(scheduledFor));
  const workflow = { name: 'report', steps: [doing('export')] };
  engine.schedules.declare([scheduleWorkflow({ name: 'yearly', cron: '@yearly', workflow })]);
  catalog.transact(() => startJob(context, requireSchedule(context, 'yearly'), null));

  clock.jump(DAY);
  await engine.drain();

  expect(dates).toEqual([START]);
});
