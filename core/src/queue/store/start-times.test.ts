import { expect, test } from 'vitest';
import { createWorld, note, START, type World } from '../../../test/world.ts';
import { DAY, HOUR } from '../../contract/index.ts';
import { editJob } from '../../features/jobs/editing/edit-job.ts';

const edit = ({ runtime, clock }: World, delayMs: number): unknown =>
  editJob(runtime.context, 1, {}, clock.now() + delayMs);

const STARTS: Record<string, (world: World) => unknown> = {
  edit: (world) => edit(world, 0),
  debounce: ({ engine }) => engine.enqueue(note, 'new', { key: 'k', merge: 'debounce' }),
  replace: ({ engine }) => engine.enqueue(note, 'new', { key: 'k', merge: 'replace' }),
  'start by hand': ({ engine }) => engine.startJob(1),
};

/** Job 1 was added by the right clock, which is now a day ahead. */
function withClockAhead(delayMs: number): World {
  const world = createWorld();
  world.engine.handle(note, () => {});
  world.engine.enqueue(note, 'old', { key: 'k', delayMs });
  world.clock.jump(DAY);
  return world;
}

async function drain({ engine }: World): Promise<unknown> {
  await engine.schedules.tick();
  return engine.drain();
}

test.each(Object.keys(STARTS).flatMap((how) => [0, HOUR, 2 * DAY].map((delayMs) => [how, delayMs] as const)))(
  'a job told to start now by a clock that is ahead is ready once that is corrected: %s, after a delay of %i ms',
  async (how, delayMs) => {
    const world = withClockAhead(delayMs);
    STARTS[how]?.(world);
    world.clock.jump(-DAY);
    expect(await drain(world)).toMatchObject({ completed: 1 });
  },
);

test('a start time outlasts any other edit that is made while the clock is ahead', async () => {
  const world = withClockAhead(HOUR);
  editJob(world.runtime.context, 1, { priority: 'high' });
  world.clock.jump(-DAY);
  expect(await drain(world)).toMatchObject({ completed: 0, nextReadyAt: START + HOUR });
});

test('a start time that is given after the correction is kept', async () => {
  const world = withClockAhead(2 * DAY);
  edit(world, 0);
  await world.engine.schedules.tick();
  world.clock.jump(-DAY);
  edit(world, HOUR);
  expect(await drain(world)).toMatchObject({ completed: 0, nextReadyAt: START + HOUR });
});
