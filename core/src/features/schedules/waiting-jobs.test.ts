import { expect, test } from 'vitest';
import { at, createScheduled, type Scheduled } from '../../../test/scheduled.ts';
import { note } from '../../../test/world.ts';
import { HOUR } from '../../contract/index.ts';
import { scheduleWorkflow } from '../../engine/engine-schedules.ts';
import { decodeGate } from '../../queue/gate.ts';
import { holdForMount } from '../../queue/store/gates.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { scheduleContext } from './context.ts';
import { editSchedule, removeSchedule } from './editing.ts';

const changeTo = ({ runtime }: Scheduled, payload: string, options = {}): number =>
  editSchedule(scheduleContext(runtime), 's', { settings: {}, job: { task: note, payload, options } });

/** Fails each run whose payload is the schedule's first, and lists every payload that ran. */
function failFirstDefinition({ engine }: Scheduled): string[] {
  const ran: string[] = [];
  engine.handle(note, ({ payload }) => {
    ran.push(payload);
    return payload === 's' ? { type: 'abandon', reason: 'Wrong' } : undefined;
  });
  return ran;
}

test('an edit reaches the waiting jobs of its schedule, and no others', async () => {
  const world = await createScheduled();
  const { add, engine } = world;
  const ran = failFirstDefinition(world);
  add('@hourly');
  add('@hourly', {}, 'other');
  for (const name of ['s', 'other'])
    await engine.schedules.backfill(name, { from: at('06:00'), to: at('07:00') });
  engine.setQueue('heavy', {});

  expect(changeTo(world, 'new', { queue: 'heavy', name: 'renamed' })).toBe(2);
  expect(changeTo(world, 'new', { queue: 'heavy', name: 'renamed' })).toBe(0);
  expect(engine.job(1)).toMatchObject({
    queue: 'heavy',
    name: 'renamed',
    scheduledFor: '2027-03-02T06:00:00.000Z',
  });
  await engine.drain();
  expect(ran.toSorted()).toEqual(['new', 'new', 'other', 'other']);
});

test('a job that met a hung share stays guarded against its bare mount point after an edit', async () => {
  const world = await createScheduled();
  const { context } = world.runtime;
  world.add('@hourly');
  await world.engine.schedules.backfill('s', { from: at('07:00'), to: at('07:00') });
  holdForMount(context, 1, { path: '/mnt/nas', holdsFolder: true });
  expect([changeTo(world, 's'), changeTo(world, 'new')]).toEqual([0, 1]);
  expect(decodeGate(requireJob(context, 1).gate).needs).toEqual([
    { type: 'path', path: '/mnt/nas', mounted: true },
  ]);
});

test('a declaration reaches waiting jobs', async () => {
  const world = await createScheduled();
  const { engine } = world;
  const ran = failFirstDefinition(world);
  engine.schedules.declare([{ name: 's', cron: '@hourly', task: note, payload: 's' }]);
  await world.tickUntil('08:00');
  engine.schedules.declare([{ name: 's', cron: '@hourly', task: note, payload: 'new' }]);
  await engine.drain();
  expect(ran).toEqual(['new']);
});

test('a new overlap policy reaches waiting jobs', async () => {
  const { add, engine, runtime, claim } = await createScheduled();
  add('@hourly', { overlap: 'allow' });
  await engine.schedules.backfill('s', { from: at('06:00'), to: at('07:00') });
  editSchedule(scheduleContext(runtime), 's', { settings: { overlap: 'queue' } });
  claim();
  expect(claim).toThrow('No job is ready');
});

test('a retry runs what the schedule runs now', async () => {
  const world = await createScheduled();
  const ran = failFirstDefinition(world);
  world.add('@hourly');
  await world.tickUntil('08:00');
  await world.engine.drain();
  changeTo(world, 'mended');
  world.engine.retry(1);
  await world.engine.drain();
  expect(ran).toEqual(['s', 'mended']);
  expect(world.schedule()?.failure).toBeNull();
});

test('a job that runs during an edit finishes as it is, and its next attempt takes the change', async () => {
  const world = await createScheduled();
  const { engine, clock } = world;
  const ran: string[] = [];
  engine.handle(note, ({ payload }) => {
    ran.push(payload);
    if (payload !== 's') return;
    expect(changeTo(world, 'new')).toBe(0);
    throw new Error('Try again');
  });
  world.add('@hourly');
  await world.tickUntil('08:00');
  await engine.drain();
  clock.jump(HOUR / 2);
  await engine.drain();
  expect(ran).toEqual(['s', 'new']);
});

test('a retry of a job whose occurrence has a newer one goes to that, and is refused once that has succeeded', async () => {
  const world = await createScheduled();
  const { engine } = world;
  const ran = failFirstDefinition(world);
  const backfill = () => engine.schedules.backfill('s', { from: at('07:00'), to: at('07:00') });
  world.add('@hourly');
  await backfill();
  await engine.drain();
  await backfill();
  engine.cancel(2);
  changeTo(world, 'new');

  engine.retry(1);
  expect([engine.job(1).state, engine.job(2).state]).toEqual(['failed', 'pending']);
  await engine.drain();
  engine.retry(1);
  await engine.drain();
  expect(ran).toEqual(['s', 'new']);
});

test("a removed schedule's waiting job stays as it is, and does not belong to a new schedule of its name", async () => {
  const world = await createScheduled();
  const { add, engine, runtime, tickUntil, schedule } = world;
  const ran = failFirstDefinition(world);
  add('@hourly', { overlap: 'skip' });
  await tickUntil('08:00');
  expect(removeSchedule(scheduleContext(runtime), 's')).toBe(1);
  add('@hourly', { overlap: 'skip' });
  expect(changeTo(world, 'new')).toBe(0);

  await tickUntil('09:00');
  expect(schedule()).toMatchObject({ fired: 1, missed: 0, recent: [{ jobId: 2 }] });
  engine.cancel(2);
  await engine.drain();
  expect(ran).toEqual(['s']);
  expect(schedule()?.failure).toBeNull();
});

test('a failed workflow cannot be retried once its occurrence has been run again', async () => {
  const world = await createScheduled();
  const { engine } = world;
  failFirstDefinition(world);
  const workflow = { name: 'flow', steps: [{ task: note, payload: 's' }] };
  const backfill = () => engine.schedules.backfill('s', { from: at('07:00'), to: at('07:00') });
  engine.schedules.declare([scheduleWorkflow({ name: 's', cron: '@hourly', workflow })]);
  await backfill();
  await engine.drain();
  engine.workflows.retry(1);
  await engine.drain();

  expect(await backfill()).toMatchObject({ again: 1 });
  expect(() => engine.workflows.retry(1)).toThrow('has since been run again');
  expect(engine.job(1).state).toBe('failed');
});
