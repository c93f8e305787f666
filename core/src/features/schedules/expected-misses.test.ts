import { expect, test } from 'vitest';
import { at, createScheduled, type Scheduled } from '../../../test/scheduled.ts';
import { note } from '../../../test/world.ts';
import { DAY, describeMissed, HOUR, type ScheduleSettings } from '../../contract/index.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import { settle } from '../../queue/run/settle.ts';
import { collectPending } from '../notices/collect-pending.ts';
import { takePending } from '../notices/pending.ts';
import { listAttention } from '../overview/attention.ts';
import { makeUp } from './backfill.ts';
import { scheduleContext } from './context.ts';
import { countMisses } from './ledger-reader.ts';

const FAILED: StoredEnding = { type: 'abandon', reason: 'boom' };

async function open(settings: ScheduleSettings = {}, lock: string[] = []) {
  const world = await createScheduled();
  const { engine, runtime } = world;
  const { context, catalog } = runtime;
  engine.schedules.declare([
    { name: 's', cron: '@hourly', task: note, payload: 's', options: { lock }, ...settings },
  ]);
  return {
    ...world,
    wakeAt: async (time: string) => {
      world.jumpTo(time);
      await engine.schedules.tick();
    },
    /** Starts the next job, and returns the function that ends it. */
    start: () => {
      const { runId } = world.claim(30 * DAY);
      return (ending: StoredEnding = { type: 'done' }) =>
        catalog.transact(() => settle(context, runId, ending));
    },
    /** How many missed runs ask for attention, which the ledger, its count and the Overview must agree on. */
    asking: () => {
      const ranges = engine.schedules.missed().filter(({ expected }) => !expected);
      const total = ranges.reduce((sum, { count, madeUp }) => sum + count - madeUp, 0);
      const item = listAttention(context).find(({ type }) => type === 'missed');
      expect([countMisses(context, { open: true }).occurrences, parseInt(item?.message ?? '0')]).toEqual([
        total,
        total,
      ]);
      return total;
    },
    told: () => {
      collectPending(context);
      const items = takePending(catalog)?.items ?? [];
      return items.filter(({ type }) => type !== 'failed').map(({ text }) => text);
    },
  };
}

const attentionOf = ({ runtime }: Scheduled): string[] =>
  listAttention(runtime.context).map(({ message }) => message);

test('superseded runs ask until the later run starts, and never again once it has succeeded', async () => {
  const { wakeAt, start, asking, told, ledger, schedule, runtime } = await open();
  await wakeAt('11:30');
  expect(asking()).toBe(3);
  collectPending(runtime.context);
  const end = start();
  expect([asking(), told()]).toEqual([0, []]);
  end();
  await wakeAt('12:00');
  start()(FAILED);
  expect([asking(), told()]).toEqual([0, []]);
  expect(ledger()).toEqual(['3 superseded asleep 08:00 10:00']);
  expect([schedule()].map((each) => each && describeMissed(each))).toEqual([
    '0 missed, 3 left out as expected',
  ]);
});

test.each<[string, StoredEnding]>([
  ['fails', FAILED],
  ['skips its work', { type: 'done', success: 'skipped' }],
])('they ask, and are told once, when the later run %s', async (_how, ending) => {
  const { wakeAt, start, asking, told } = await open();
  await wakeAt('11:30');
  const end = start();
  expect(told()).toEqual([]);
  end(ending);
  expect([asking(), told(), told()]).toEqual([3, ['s missed 3 runs'], []]);
  await wakeAt('12:00');
  start()({ type: 'done', success: 'warning' });
  expect(asking()).toBe(0);
});

test('a later run that was told to wait speaks for them until it is cancelled', async () => {
  const { wakeAt, asking, engine } = await open({}, ['repo']);
  await wakeAt('11:30');
  expect(asking()).toBe(0);
  engine.cancel(1);
  expect(asking()).toBe(3);
});

test('a run may outlast one of its times quietly but not two, and its success settles both', async () => {
  const { wakeAt, tickUntil, start, asking, told } = await open({ overlap: 'skip' });
  await wakeAt('08:00');
  const end = start();
  await tickUntil('09:00');
  expect([asking(), told()]).toEqual([0, []]);
  await tickUntil('10:00');
  expect([asking(), told()]).toEqual([2, ['s missed 2 runs']]);
  end();
  expect(asking()).toBe(0);
});

test('a run that is too soon after a success never asks', async () => {
  const { wakeAt, tickUntil, start, asking, told, ledger } = await open({ minGapMs: 3 * HOUR });
  await wakeAt('08:00');
  start()();
  await tickUntil('10:00');
  expect([ledger(), asking(), told()]).toEqual([['2 min-gap null 09:00 10:00'], 0, []]);
});

test.each<[ScheduleSettings, number]>([
  [{ catchUp: 'skip' }, 0],
  [{ windowMs: HOUR }, 0],
  [{ catchUp: 'all', catchUpMax: 1 }, 3],
  [{ catchUp: 'all', windowMs: HOUR }, 3],
])('with %j, a later success leaves %i asking', async (settings, left) => {
  const { wakeAt, start, asking, engine } = await open(settings);
  await wakeAt('11:30');
  expect(asking()).toBeGreaterThanOrEqual(3);
  await wakeAt('12:00');
  start()();
  expect([engine.job(1).state, asking()]).toEqual(['succeeded', left]);
});

test('a make-up speaks only for its own time, and one that fails makes its range ask again', async () => {
  const { wakeAt, start, asking, runtime } = await open();
  await wakeAt('11:30');
  start()(FAILED);
  await makeUp(scheduleContext(runtime), 1, 1);
  const end = start();
  expect(asking()).toBe(2);
  end();
  expect(asking()).toBe(2);
  await wakeAt('12:00');
  start()();
  expect(asking()).toBe(0);
  await makeUp(scheduleContext(runtime), 1, 1);
  start()(FAILED);
  await wakeAt('13:00');
  start()();
  expect(asking()).toBe(2);
});

async function behindLock(settings: ScheduleSettings = {}) {
  const world = await open(settings, ['repo']);
  world.engine.schedules.declare([
    {
      name: 's',
      cron: '@every 6h since success',
      task: note,
      payload: 's',
      options: { lock: 'repo' },
      ...settings,
    },
  ]);
  world.engine.enqueue(note, 'holder', { lock: 'repo' });
  const endHolder = world.start();
  await world.wakeAt('08:00');
  return { ...world, endHolder };
}

test('with no alert set, a schedule is overdue once its run has waited three days, and not before', async () => {
  const world = await behindLock();
  const { clock, told, schedule, start, endHolder } = world;
  clock.jump(at('08:00') + 3 * DAY - clock.now());
  expect([attentionOf(world), told()]).toEqual([[], []]);
  clock.jump(1);
  const lock = 'the lock "repo", which job 1 holds';
  expect(attentionOf(world)).toEqual([
    `Its run has waited more than 3d for ${lock}. It has never succeeded.`,
  ]);
  expect([schedule()?.overdue, told(), told()]).toEqual([
    true,
    [`s has not succeeded for 3d, and waits for ${lock}`],
    [],
  ]);
  endHolder();
  start()();
  expect([schedule()?.overdue, attentionOf(world)]).toEqual([false, []]);
});

test('an alert time takes the place of that rule, and a paused schedule is never overdue', async () => {
  const [patient, paused] = [await behindLock({ alertAfterMs: 10 * DAY }), await behindLock()];
  paused.engine.schedules.pause('s');
  for (const world of [patient, paused]) {
    world.clock.jump(9 * DAY);
    expect(attentionOf(world)).toEqual([]);
  }
});
