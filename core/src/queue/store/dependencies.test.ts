import { expect, test, vi } from 'vitest';
import { createLocked } from '../../../test/locks.ts';
import { createWorld, note, type World } from '../../../test/world.ts';
import { DAY, HOUR } from '../../contract/index.ts';
import { defineSchedule, taskStep } from '../../index.ts';
import type { Policy } from '../context.ts';
import { toJobRow } from '../job-row.ts';
import { cancelJobs } from '../runtime/job-control.ts';
import { setDependencies } from './dependencies.ts';
import { countCancels } from './dependency-cancels.ts';
import { insertJob } from './enqueue.ts';
import { dismissFailure } from './failures.ts';
import { removeQueue } from './queues.ts';
import { replaceRunning } from './replaced-by-key.ts';

const FAIL = { type: 'abandon' } as const;

const statesOf = ({ runtime }: World): string[] =>
  runtime.catalog.sql<string>('SELECT state FROM jobs ORDER BY id').pluck().all();

function addChain({ engine, runtime }: World, length: number): void {
  runtime.catalog.transact(() => {
    for (let id = 1; id <= length; id += 1) engine.enqueue(note, String(id), id > 1 ? { after: id - 1 } : {});
  });
}

const edit = ({ runtime }: World, id: number, after: number[]): void =>
  runtime.catalog.transact(() => setDependencies(runtime.context, id, { after }));

test('a job waits for every job that it names, in any queue, and holds no slot or lock meanwhile', async () => {
  const { add, running, end, waitOf, engine } = await createLocked();
  engine.setQueue('default', { concurrency: 1 });
  await add('a', { queue: 'other' }, 'b', { queue: 'other' }, 'both', { after: [1, 2], lock: 'x' });
  await add('younger', { lock: 'x' });
  expect(running()).toEqual(['a', 'b', 'younger']);
  expect(waitOf('both')).toEqual(['after', 'job 1 to succeed, and for 1 more']);
  await end('younger');
  await end('a');
  expect(engine.job(3)).toMatchObject({ state: 'pending', waitTarget: { type: 'job', id: 2 } });
  expect(engine.job(2).dependents).toEqual([{ id: 3, name: 'both', state: 'pending', until: 'success' }]);
  await end('b');
  expect(running()).toEqual(['both']);
  expect(
    engine
      .job(3)
      .journal.map(({ event, note: text }) => [event, text])
      .slice(1, 3),
  ).toEqual([
    ['waiting', 'For job 1 to succeed, job 2 to succeed'],
    ['released', 'After job 2'],
  ]);
});

test.each([
  ['done', ['end', 'success']],
  ['warn', ['end', 'success']],
  ['skip', ['end', 'success']],
  ['abandon', ['end']],
  ['retry', []],
] as const)('after the outcome %s, these go on: %j', async (type, expected) => {
  const { add, running, end } = await createLocked();
  await add('first', {}, 'success', { after: 1 }, 'end', { afterEnd: 1 });
  await end('first', { type });
  expect(running()).toEqual(expected);
});

test('a drain runs a chain of 1,000 jobs on one slot, in order', async () => {
  const world = createWorld();
  const ran: number[] = [];
  world.engine.handle(note, ({ payload }) => void ran.push(Number(payload)));
  // Each waits for the one added after it, so that the order cannot come from their age.
  world.engine.enqueueMany(
    note,
    Array.from({ length: 1000 }, (_, index) => String(index + 1)),
  );
  world.runtime.catalog.transact(() => {
    for (let id = 999; id >= 1; id -= 1) edit(world, id, [id + 1]);
  });
  expect(await world.engine.drain()).toMatchObject({ completed: 1000, held: 0, stopped: 'drained' });
  expect(ran).toEqual(Array.from({ length: 1000 }, (_, index) => 1000 - index));
});

test('a drain waits for a chain that is already running, and not for one that cannot move', async () => {
  const { add, end, engine, closed, running } = await createLocked();
  closed.add('other');
  await add('a', {}, 'b', { after: 1 }, 'drained', { after: 2, queue: 'other' });
  await add('tomorrow', { delayMs: DAY }, 'held', { after: 4, queue: 'other' }, 'unrelated', {});
  const report = engine.drain({ queue: 'other' });
  await add();
  await end('a');
  await end('b');
  await end('drained');
  expect(await report).toMatchObject({ completed: 1, held: 1 });
  expect(running()).toEqual(['unrelated']);
});

test('waiting jobs share one lane, which no claim reads', async () => {
  const world = createWorld();
  const { engine, runtime } = world;
  engine.handle(note, () => {});
  async function countStatements(): Promise<number> {
    engine.enqueueMany(note, Array<string>(20).fill('plain'));
    const sql = vi.spyOn(runtime.catalog, 'sql');
    expect(await engine.drain()).toMatchObject({ completed: 20 });
    const { length } = sql.mock.calls;
    sql.mockRestore();
    return length;
  }
  const addPairs = (count: number): void =>
    runtime.catalog.transact(() => {
      for (let pair = 0; pair < count; pair += 1)
        engine.enqueue(note, 'second', { after: engine.enqueue(note, 'first', { delayMs: DAY }).id });
    });
  addPairs(1);
  await countStatements();
  const withOne = await countStatements();
  addPairs(2000);
  expect(await countStatements()).toBe(withOne);
  expect(runtime.catalog.number('SELECT count(*) AS value FROM lanes')).toBe(2);
  expect(runtime.catalog.number('SELECT count(*) AS value FROM lane_heads')).toBe(0);
});

test('a failure cancels a chain of 5,000 with one notice, and a retry brings it all back', async () => {
  const world = createWorld();
  const { engine, runtime } = world;
  engine.handle(note, () => FAIL);
  addChain(world, 5000);
  expect(await engine.drain()).toMatchObject({ abandoned: 1 });
  expect(new Set(statesOf(world).slice(1))).toEqual(new Set(['cancelled']));
  expect(engine.job(2).reason).toBe('It waited for job 1, which failed');
  expect(engine.job(5000).reason).toBe('It waited for job 4999, which was cancelled because job 1 failed');
  expect(countCancels(runtime.context)).toEqual([
    { target: 1, outcome: 'failed', total: 4999, firstJobId: 2 },
  ]);
  expect(runtime.catalog.sql('SELECT type, amount FROM pending_notices').all()).toEqual([
    { type: 'failed', amount: 1 },
    { type: 'cancelled', amount: 4999 },
  ]);

  expect(engine.retry(1)).toBe(true);
  expect(new Set(statesOf(world))).toEqual(new Set(['pending']));
  expect(engine.job(5000)).toMatchObject({ waitingFor: 'job 4999 to succeed', reason: null });
  expect(countCancels(runtime.context)).toEqual([]);
}, 60_000);

test('a retry leaves what the user cancelled, before the failure or after it', async () => {
  const world = await createLocked();
  const { add, end, engine } = world;
  await add('a', {}, 'before', { after: 1 }, 'below', { after: 2 }, 'later', { after: 1 }, 'kept', {
    after: 1,
  });
  engine.cancel(2);
  expect(engine.job(3).reason).toBe('It waited for job 2, which was cancelled');
  await end('a', FAIL);
  expect([engine.cancel(4), engine.cancel(4)]).toEqual([true, false]);
  engine.retry(1);
  expect(statesOf(world)).toEqual(['pending', 'cancelled', 'cancelled', 'cancelled', 'pending']);
  engine.retry(2);
  expect(statesOf(world)).toEqual(['pending', 'pending', 'pending', 'cancelled', 'pending']);
});

test('jobs that the user cancels together all stay cancelled', () => {
  const world = createWorld();
  addChain(world, 3);
  expect(cancelJobs(world.runtime, [1, 2, 3])).toBe(3);
  world.engine.retry(1);
  expect(statesOf(world)).toEqual(['pending', 'cancelled', 'cancelled']);
});

test('with two failures a job comes back after both retries, and names the one that is left', async () => {
  const { add, end, engine } = await createLocked();
  await add('a', {}, 'b', {}, 'both', { after: [1, 2] }, 'last', { after: 3 });
  await end('a', FAIL);
  await end('b', FAIL);
  expect(engine.retry(3)).toBe(false);
  engine.retry(1);
  expect(engine.job(4).reason).toBe('It waited for job 3, which was cancelled because job 2 failed');
  engine.retry(2);
  expect(engine.job(4).state).toBe('pending');
});

test('a job that comes back keeps its start time, and stays cancelled if its queue has gone', async () => {
  const { add, end, engine, runtime, clock } = await createLocked();
  await add('a', {}, 'timed', { after: 1, delayMs: HOUR }, 'homeless', { after: 1, queue: 'other' });
  await end('a', FAIL);
  removeQueue(runtime.context, 'other');
  engine.retry(1);
  await clock.advance(0);
  await end('a');
  expect(engine.job(2)).toMatchObject({ state: 'pending', waitReason: 'start-time' });
  expect(engine.job(3)).toMatchObject({
    state: 'cancelled',
    reason: expect.stringContaining('"other" has been removed'),
  });
  expect(engine.retry(3)).toBe(true);
});

test('a job that has not started waits again when the other runs again, and one between attempts does not', async () => {
  const { add, end, engine, running, clock, closed } = await createLocked();
  closed.add('other');
  await add('a', {}, 'tried', { after: 1, backoffMs: 10 }, 'untried', { after: 1, queue: 'other' });
  await end('a');
  await end('tried', { type: 'retry' });
  engine.retry(1);
  closed.clear();
  await clock.advance(100);
  await add('wake', {});
  expect(running()).toEqual(['a', 'tried', 'wake']);
  expect(engine.job(3).waitReason).toBe('after');
});

test('a job that has already ended counts as it would have, and one that is unknown or pruned is refused', async () => {
  const { add, end, engine, running, clock } = await createLocked();
  await add('good', {}, 'bad', {});
  await end('good');
  await end('bad', FAIL);
  await add('x', { after: 1 }, 'y', { after: 2 }, 'z', { afterEnd: 2 });
  expect([running(), engine.job(4).state]).toEqual([['x', 'z'], 'cancelled']);
  expect(() => engine.enqueue(note, '', { after: 99 })).toThrow('There is no job 99.');
  expect(() => engine.enqueue(note, '', { after: 6 })).toThrow('There is no job 6.');
  expect(() => engine.enqueue(note, '', { after: 1.5 })).toThrow('"after" is not valid');
  expect(() => engine.enqueue(note, '', { after: Array.from({ length: 1001 }, () => 1) })).toThrow(
    'at most 1,000',
  );
  clock.jump(1);
  await engine.prune({ maxAgeMs: 0 });
  expect(() => engine.enqueue(note, '', { after: 1 })).toThrow('Job 1 finished and has since been pruned.');
});

test('an outcome outlives its pruned job', async () => {
  const world = await createLocked();
  const { add, end, engine, running, clock } = world;
  await add('a', {}, 'b', {}, 'both', { after: [1, 2] });
  await end('a');
  clock.jump(1);
  expect(await engine.prune({ maxAgeMs: 0 })).toBe(1);
  expect(engine.job(3).dependencies[0]).toMatchObject({ gone: true, name: null, outcome: 'succeeded' });
  edit(world, 3, [2, 1]);
  await end('b');
  expect(running()).toEqual(['both']);
});

test('a cancelled chain is kept as long as its failure, and goes with it', async () => {
  const world = createWorld();
  const { engine, runtime, clock } = world;
  engine.handle(note, () => FAIL);
  addChain(world, 600);
  await engine.drain();
  clock.jump(1);
  // As the Overview does in a host.
  (runtime.context.policies as Policy[]).push({
    restsOn: (job) => (job.id === 1 && !job.dismissed) || undefined,
  });
  expect(await engine.prune({ maxAgeMs: 0, maxJobs: 10 })).toBe(0);
  dismissFailure(runtime.context, 1);
  expect(countCancels(runtime.context)).toEqual([]);
  expect(await engine.prune({ maxAgeMs: 0 })).toBe(600);
  expect(runtime.catalog.number('SELECT count(*) AS value FROM dependencies')).toBe(0);
});

test('a cycle is refused, through an edit or a merge, and changes nothing', () => {
  const world = createWorld();
  const { engine } = world;
  engine.enqueue(note, 'first', { key: 'k' });
  engine.enqueue(note, 'second', { after: 1 });
  engine.enqueue(note, 'third', { afterEnd: 2 });
  expect(() => edit(world, 1, [1])).toThrow('Job 1 cannot wait for itself.');
  expect(() => edit(world, 1, [3])).toThrow('Job 1 cannot wait for job 3, which waits for it.');
  expect(() => engine.enqueue(note, 'new', { key: 'k', after: 3 })).toThrow('which waits for it');
  expect(engine.job(1)).toMatchObject({ name: 'first', after: [] });
});

test('a merge gives a job the new dependencies, and what waits for it waits for the new work', async () => {
  const { add, end, engine, running } = await createLocked();
  await add('a', {}, 'b', {}, 'old', { key: 'k', after: 1 }, 'last', { after: 3 });
  await add('ignored', { key: 'k', merge: 'keep' });
  expect(engine.job(3)).toMatchObject({ after: [1], waitReason: 'after' });
  await add('same', { key: 'k', after: 1 });
  expect(engine.job(3)).toMatchObject({ after: [1], waitReason: 'after' });
  await add('other', { key: 'k', after: 2 });
  await end('a', FAIL);
  expect(engine.job(3)).toMatchObject({ state: 'pending', after: [2] });
  await add('free', { key: 'k' });
  await end('free');
  expect(running()).toEqual(['b', 'last']);
});

test('when a running job that has been replaced fails, what waited for it waits for its replacement', async () => {
  const { add, end, engine, running, runtime } = await createLocked();
  await add('old', { key: 'k' }, 'last', { after: 1 });
  await add('new', { key: 'k' });
  replaceRunning(runtime.context, 3);
  await end('old', FAIL);
  expect(engine.job(2)).toMatchObject({ state: 'pending', after: [3] });
  await end('new');
  expect(running()).toEqual(['last']);
});

test("a workflow's retry brings back what waited for its step", async () => {
  const { add, end, engine, running, clock } = await createLocked();
  const id = engine.workflows.start({ name: 'w', steps: [taskStep(note, 'step')] });
  await add('last', { after: 1 });
  expect(() => engine.enqueue(note, '', { after: 'batch:none' })).toThrow('There is no batch named "none".');
  await end('step', FAIL);
  expect(engine.job(2).state).toBe('cancelled');
  engine.workflows.retry(id);
  await clock.advance(0);
  await end('step');
  expect(running()).toEqual(['last']);
});

test('a schedule and a step refuse it, with the reason', () => {
  const { engine } = createWorld();
  const options = { queue: 'default', after: 1 };
  expect(() =>
    engine.schedules.declare([
      defineSchedule({ name: 's', cron: '@daily', task: note, payload: '', options }),
    ]),
  ).toThrow('A schedule cannot wait');
  expect(() => engine.workflows.start({ name: 'w', steps: [taskStep(note, '', options)] })).toThrow(
    "A workflow's step cannot wait",
  );
});

test('other waits name their thing too: a holder, a queue, a workflow and an earlier job', async () => {
  const { add, engine, runtime } = await createLocked();
  engine.pauseQueue('other');
  await add('holder', { lock: 'x' }, 'locked', { lock: 'x' }, 'paused', { queue: 'other' });
  const id = engine.workflows.start({ name: 'w', steps: [taskStep(note, 'step')] });
  engine.workflows.pause(id);
  const ofSchedule = { ...toJobRow(note, 'due', { gate: { turn: 's' } }, 0), schedule: 's' };
  runtime.catalog.transact(() => [1, 2].map(() => insertJob(runtime.context, ofSchedule)));
  await add();
  expect([2, 3, 4, 6].map((job) => engine.job(job).waitTarget)).toEqual([
    { type: 'job', id: 1 },
    { type: 'queue', name: 'other' },
    { type: 'workflow', id },
    { type: 'job', id: 5 },
  ]);
});
