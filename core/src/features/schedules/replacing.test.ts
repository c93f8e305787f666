import { expect, test } from 'vitest';
import { at, createScheduled, createWorking, type Working } from '../../../test/scheduled.ts';
import { doing } from '../../../test/workflows.ts';
import { note } from '../../../test/world.ts';
import { scheduleHealth, type ScheduleSettings } from '../../contract/index.ts';
import { scheduleWorkflow } from '../../index.ts';
import type { Outcome, StoredEnding } from '../../queue/outcome.ts';
import { settle } from '../../queue/run/settle.ts';
import { dismissScheduleFailure } from './results.ts';

async function hourly(settings: ScheduleSettings = {}) {
  const world = await createWorking('09:30');
  world.engine.setQueue('default', { concurrency: 4 });
  world.add('0 * * * *', { overlap: 'replace', ...settings });
  const { catalog, context } = world.runtime;
  const end = (runId: number, ending: StoredEnding): void =>
    void catalog.transact(() => settle(context, runId, ending));
  return { ...world, end };
}

const health = ({ schedule }: Pick<Working, 'schedule'>): string => {
  const shown = schedule();
  return shown ? scheduleHealth(shown) : 'gone';
};
const notices = ({ runtime }: Pick<Working, 'runtime'>): unknown[] =>
  runtime.catalog.sql('SELECT type FROM pending_notices ORDER BY id').pluck().all();

test('a running job is told to stop, and the next starts only when it has ended', async () => {
  const { engine, claim, clock } = await createScheduled('09:30');
  engine.setQueue('default', { concurrency: 4 });
  const runs: { signal: AbortSignal; end: (outcome: Outcome) => void }[] = [];
  engine.handle(note, ({ signal }) => new Promise<Outcome>((end) => runs.push({ signal, end })));
  engine.schedules.declare([{ name: 's', cron: '0 * * * *', overlap: 'replace', task: note, payload: 'x' }]);
  clock.jump(at('10:00') - clock.now());
  await engine.schedules.tick();
  const drained = engine.runOne();
  await expect.poll(() => runs.length).toBe(1);

  clock.jump(at('11:00') - clock.now());
  await engine.schedules.tick();
  expect(runs[0]?.signal.aborted).toBe(true);
  expect(() => claim()).toThrow('No job is ready');
  expect(engine.job(2).waitingFor).toBe('its turn after job 1');

  runs[0]?.end({ type: 'retry', reason: 'stopped' });
  await drained;
  expect(engine.job(1)).toMatchObject({
    state: 'cancelled',
    reason: 'Replaced while it ran by job 2, the next run of its schedule',
  });
  const next = engine.drain();
  await expect.poll(() => runs.length).toBe(2);
  runs[1]?.end({ type: 'done' });
  await next;
  expect(engine.schedules.list()).toMatchObject([{ fired: 2, missed: 0, failure: null }]);
});

test('a job that waits to retry is cancelled with its last reason, and cannot be retried', async () => {
  const world = await hourly();
  await world.tickAt('10:00');
  world.end(world.claim().runId, { type: 'retry', reason: 'No route', afterMs: 7_200_000 });
  await world.tickAt('11:00');
  expect(world.engine.job(1)).toMatchObject({
    state: 'cancelled',
    reason: 'Replaced while it waited by job 2, the next run of its schedule. Before that: No route',
  });
  expect([world.engine.retry(1), world.claim().jobId]).toEqual([false, 2]);
});

test('a run that succeeds before the cancel reaches it has succeeded', async () => {
  const world = await hourly();
  await world.tickAt('10:00');
  const { runId } = world.claim();
  await world.tickAt('11:00');
  world.end(runId, { type: 'done' });
  await world.tickAt('12:00');
  expect([world.engine.job(1).state, health(world)]).toEqual(['succeeded', 'active']);
});

test('the new job takes the place of one that never started', async () => {
  const world = await hourly();
  await world.tickAt('10:00');
  world.jumpTo('10:30');
  world.engine.enqueue(note, 'later');
  await world.tickAt('11:00');
  expect(world.claim().jobId).toBe(3);
});

test('one replaced run is no alarm, and two in a row are a failure until a run succeeds', async () => {
  const world = await hourly();
  for (const time of ['10:00', '11:00']) await world.tickAt(time);
  expect([health(world), notices(world), world.schedule()?.lastSuccessAt]).toEqual(['active', [], null]);
  await world.tickAt('12:00');
  expect([health(world), notices(world)]).toEqual(['failed', ['failed']]);
  expect(world.schedule()?.failure).toMatchObject({ jobId: 2, reason: expect.stringMatching(/replaced/) });

  dismissScheduleFailure(world.runtime.context, 's');
  expect(health(world)).toBe('active');
  await world.tickAt('13:00');
  await world.engine.prune({ maxJobs: 1 });
  expect(health(world)).toBe('failed');

  await world.work();
  expect([health(world), notices(world).at(-1)]).toEqual(['active', 'recovered']);
  for (const time of ['14:00', '15:00']) await world.tickAt(time);
  expect(health(world)).toBe('active');
});

test('of several occurrences that are due together, the latest runs and the ledger has the rest', async () => {
  const world = await hourly({ catchUp: 'all' });
  await world.tickAt('13:10');
  expect(world.fired()).toEqual(['13:00']);
  expect(world.ledger()).toEqual([expect.stringMatching(/^3 superseded .*10:00 12:00$/)]);
  expect(world.schedule()).toMatchObject({ fired: 1, missed: 3 });
});

test('a backfill is not replaced, and Run now replaces nothing but is replaced', async () => {
  const world = await hourly();
  await world.tickAt('10:00');
  await world.engine.schedules.backfill('s', { from: at('08:00'), to: at('08:00') });
  world.runNow();
  const states = (): string[] => [1, 2, 3].map((id) => world.engine.job(id).state);
  expect(states()).toEqual(['pending', 'pending', 'pending']);
  await world.tickAt('11:00');
  expect([states(), health(world)]).toEqual([['cancelled', 'pending', 'cancelled'], 'active']);
});

test('a least gap still skips', async () => {
  const world = await hourly({ minGapMs: 60_000 });
  for (const time of ['10:00', '11:00']) await world.tickAt(time);
  expect([world.fired(), world.engine.job(1).state]).toEqual([['10:00'], 'pending']);
});

test('a workflow is cancelled, the next waits for its step to stop, and the old one cannot be retried', async () => {
  const world = await createWorking('09:30');
  const { engine, runtime } = world;
  engine.setQueue('default', { concurrency: 4 });
  const workflow = { name: 'w', steps: [doing('a')] };
  engine.schedules.declare([
    scheduleWorkflow({ name: 's', cron: '0 * * * *', overlap: 'replace', workflow }),
  ]);
  await world.tickAt('10:00');
  await engine.runOne();
  const step = world.claim();

  await world.tickAt('11:00');
  expect(engine.job(1)).toMatchObject({
    state: 'cancelled',
    reason: expect.stringMatching(/^Replaced while it ran/),
  });
  expect(await engine.runOne()).toMatchObject({ ran: false });
  expect(engine.job(3).waitingFor).toBe(`its turn after job ${step.jobId}`);

  runtime.catalog.transact(() => settle(runtime.context, step.runId, { type: 'interrupted' }));
  expect(() => engine.workflows.retry(1)).toThrow('has replaced workflow 1');
  await engine.drain();
  expect(engine.job(3).state).toBe('succeeded');
});
