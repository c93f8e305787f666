import { expect, test } from 'vitest';
import { z } from 'zod';
import { createWorld, note, START } from '../../../test/world.ts';
import { defineTask, type PendingJob } from '../task.ts';

test('a producer needs only the task, and the handler gets its shared state', async () => {
  const { engine, join } = createWorld();
  join().engine.enqueue(note, 'hello');
  const seen: string[] = [];
  engine.handle(note, (run, shared) => void shared.push(run.payload), seen);
  await engine.drain();
  expect(seen).toEqual(['hello']);
});

test('two handlers for one kind are refused', () => {
  const { engine } = createWorld();
  engine.handle(note, () => {});
  expect(() => engine.handle({ ...note }, () => {})).toThrow('already has a handler');
});

test('a payload that would not decode is refused when it is added', () => {
  const { engine } = createWorld();
  const dated = defineTask({ kind: 'dated', payload: z.object({ on: z.date() }) });
  expect(() => engine.enqueue(dated, { on: new Date(0) })).toThrow('The payload cannot be stored: on');
});

test('an unknown queue is refused with the nearest match', () => {
  const { engine } = createWorld();
  engine.setQueue('idle');
  expect(() => engine.enqueue(note, 'a', { queue: 'idel' })).toThrow(
    expect.objectContaining({ hint: 'Did you mean "idle"? To create it: lull queue set idel' }),
  );
});

test('a job starts at its time and not before', async () => {
  const { engine, clock } = createWorld();
  engine.handle(note, () => {});
  engine.enqueue(note, 'later', { delayMs: 5000 });
  await clock.advance(4999);
  expect(await engine.runOne()).toEqual({ ran: false, unhandled: 0, nextReadyAt: START + 5000 });
  await clock.advance(1);
  expect(await engine.runOne()).toEqual({ ran: true, jobId: 1, outcome: 'succeeded' });
});

test('enqueueMany adds all of its jobs or none', () => {
  const { engine } = createWorld();
  expect(() => engine.enqueueMany(note, ['a', 5 as never])).toThrow('payload');
  expect(engine.enqueueMany(note, ['a', 'b']).map(({ id }) => id)).toEqual([1, 2]);
});

test('without a key, or with another kind, nothing merges', () => {
  const { engine } = createWorld();
  const added = [
    engine.enqueue(note, 'a'),
    engine.enqueue(note, 'a'),
    engine.enqueue(note, 'a', { key: 'k' }),
    engine.enqueue({ ...note, kind: 'other' }, 'a', { key: 'k' }),
  ];
  expect(added.map(({ id }) => id)).toEqual([1, 2, 3, 4]);
});

test('a new job merges only with a pending job', () => {
  const { engine, claim } = createWorld();
  engine.enqueue(note, 'a', { key: 'k' });
  claim();
  expect(engine.enqueue(note, 'b', { key: 'k' })).toEqual({ id: 2, merged: null });
});

test.each([
  [undefined, 'replaced', 'new', null],
  [{ type: 'replace' }, 'replaced', 'new', null],
  [{ type: 'keep' }, 'kept', 'old', 3],
  [{ type: 'with', payload: 'both', carry: 9 }, 'combined', 'both', 9],
  [{ type: 'independent' }, null, 'old', 3],
] as const)('a merge that returns %j leaves the job %s', async (answer, merged, payload, carry) => {
  const { engine } = createWorld();
  const task = { ...note, key: () => 'k', ...(answer && { merge: () => answer }) };
  engine.handle(task, () => ({ type: 'snooze', until: START + 1000, carry: 3 }));
  engine.enqueue(task, 'old');
  await engine.drain();

  expect(engine.enqueue(task, 'new')).toEqual({ id: merged ? 1 : 2, merged });
  expect(engine.job(1)).toMatchObject({ payload, carry });
  expect(engine.job(1).journal.at(-1)?.event).toBe(merged ? 'merged' : 'snoozed');
});

test('a merge picks the oldest pending job, and sees its payload, carry, run count and journal', async () => {
  const { engine } = createWorld();
  engine.handle(note, () => ({ type: 'retry', carry: 4, reason: 'busy' }));
  engine.enqueue(note, 'first', { key: 'k' });
  await engine.drain();
  engine.enqueue(note, 'second', { key: 'k', merge: 'independent' });

  let seen: PendingJob<string, number> | undefined;
  engine.enqueue({ ...note, merge: (pending) => ((seen = { ...pending }), { type: 'keep' }) }, 'third', {
    key: 'k',
  });
  expect(seen).toMatchObject({ id: 1, payload: 'first', carry: 4, runCount: 1 });
  expect(seen?.journal.map(({ event, note: text }) => [event, text])).toEqual([
    ['added', null],
    ['started', 'Attempt 1'],
    ['retried', 'busy'],
  ]);
});

test('a merge takes the higher priority and the earlier start, from either side', () => {
  const { engine } = createWorld();
  engine.enqueue(note, 'a', { key: 'k', priority: 'low', delayMs: 9000 });
  engine.enqueue(note, 'b', { key: 'k', priority: 'high', delayMs: 2000 });
  engine.enqueue(note, 'c', { key: 'k', priority: 'normal', delayMs: 5000 });
  expect(engine.job(1)).toMatchObject({ payload: 'c', priority: 'high', runAt: '2027-03-02T09:00:02.000Z' });
});

test("a merge never shortens a retry's backoff, and replaced work gets all its attempts", async () => {
  const { engine } = createWorld();
  engine.handle(note, () => ({ type: 'retry', afterMs: 30_000 }));
  engine.enqueue(note, 'a', { key: 'k' });
  await engine.drain();
  engine.enqueue(note, 'b', { key: 'k' });
  expect(engine.job(1)).toMatchObject({
    payload: 'b',
    runAt: '2027-03-02T09:00:30.000Z',
    attempts: 1,
    maxAttempts: 6,
  });
});

test('an unreadable pending job does not block its key', () => {
  const { engine, runtime } = createWorld();
  engine.enqueue(note, 'a', { key: 'k' });
  runtime.catalog.db.exec(`UPDATE jobs SET payload = '{'`);
  expect(engine.enqueue(note, 'b', { key: 'k' })).toEqual({ id: 2, merged: null });
  expect(engine.enqueue(note, 'c', { key: 'k' })).toEqual({ id: 2, merged: 'replaced' });
});

test('many jobs keep their order and their text, and one bad payload adds none', () => {
  const { engine } = createWorld();
  const texts = Array.from({ length: 1201 }, (_, index) => `"${index}\\\0\ud800é`);
  const nameless = defineTask({ kind: 'nameless', payload: z.string() });
  const added = engine.enqueueMany(nameless, texts.values(), { delayMs: 5 });
  expect(added.map(({ id }) => engine.job(id).payload)).toEqual(texts);
  expect(Date.parse(engine.job(1201).runAt)).toBe(START + 5);
  expect(() => engine.enqueueMany(nameless, [...texts, 1 as never])).toThrow('cannot be stored');
  expect(() => engine.job(1202)).toThrow('There is no job');
});
