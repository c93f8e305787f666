import { expect, test } from 'vitest';
import { createLocked, type Locked } from '../../../test/locks.ts';
import { createWorld, note } from '../../../test/world.ts';
import { DAY, HOUR, SECOND } from '../../contract/index.ts';
import type { Policy } from '../context.ts';
import { changeTurns } from './job-turns.ts';

const AC = { gate: { needs: [{ type: 'ac' as const }] } };

/** The queue `default` has one slot, and job 1 has it. */
async function createBusy(): Promise<Locked & { act: typeof act }> {
  const world = await createLocked();
  world.engine.setQueue('default', { concurrency: 1 });
  await world.add('busy', {});
  async function act(action: Parameters<typeof changeTurns>[1], ...ids: number[]): Promise<void> {
    changeTurns(world.runtime, action, ids);
    await world.clock.advance(0);
  }
  return { ...world, act };
}

async function runInOrder({ running, end }: Locked): Promise<string[]> {
  const order: string[] = [];
  for (let [name] = running(); name !== undefined; [name] = running()) {
    order.push(running().join('+'));
    await end(name);
  }
  return order;
}

const eventsOf = ({ engine }: Pick<Locked, 'engine'>, id: number): string[] =>
  engine.job(id).journal.map(({ event }) => event);

test('a job at the front starts next, whatever its priority, lane or age, and the latest goes first', async () => {
  const world = await createBusy();
  await world.add('old', { priority: 'high' }, 'low', { priority: 'low' }, 'gated', AC, 'plain', {});
  await world.act('front', 3);
  await world.act('front', 5, 4);
  expect([2, 3].map((id) => world.engine.job(id).atFront)).toEqual([false, true]);
  expect(await runInOrder(world)).toEqual(['busy', 'plain', 'gated', 'low', 'old']);
  expect(eventsOf(world, 3)).toEqual(['added', 'fronted', 'started', 'succeeded']);
});

test('a job at the front goes first for its lock', async () => {
  const world = await createBusy();
  const locked = { lock: 'repo', queue: 'other' };
  await world.end('busy');
  await world.add('holder', locked, 'older', { lock: 'repo' }, 'old', locked, 'young', locked);
  await world.act('front', 5);
  expect(await runInOrder(world)).toEqual(['holder', 'young', 'older', 'old']);
});

test('a job at the front that cannot start holds no other back, and keeps its place', async () => {
  const world = await createBusy();
  world.unmet.add('ac');
  await world.add('a', {}, 'b', {}, 'c', {}, 'needy', AC, 'later', { delayMs: HOUR });
  await world.act('front', 6, 5);
  await world.end('busy');
  expect(world.running()).toEqual(['a']);
  world.unmet.clear();
  await world.clock.advance(HOUR);
  expect(await runInOrder(world)).toEqual(['a', 'later', 'needy', 'b', 'c']);
});

test("the front overrides none of the queue's rules", async () => {
  const world = await createBusy();
  world.closed.add('other');
  await world.add('closed', { queue: 'other' });
  await world.act('front', 2);
  expect(world.running()).toEqual(['busy']);
  world.closed.clear();
  world.engine.setQueue('other', { rate: '1/1h' });
  await world.add('rated', { queue: 'other' });
  await world.act('front', 3);
  expect([world.running(), world.waitOf('rated')[0]]).toEqual([['busy', 'closed'], 'rate']);
});

test('a job that is ahead keeps its slot and its lock while its need is probed', async () => {
  const world = await createBusy();
  let isProbing = true;
  (world.runtime.context.policies as Policy[]).unshift({
    confirmNeeds: () => (isProbing ? 'probing' : 'open'),
  });
  await world.add('old', {}, 'needy', { ...AC, lock: 'repo' });
  await world.act('front', 3);
  await world.end('busy');
  await world.add('rival', { lock: 'repo', queue: 'other', runAt: 0 });
  expect(world.running()).toEqual([]);
  isProbing = false;
  await world.clock.advance(2 * SECOND);
  expect(world.running()).toEqual(['needy']);
});

const RULES: [string, (world: Locked) => unknown][] = [
  ['its slots', () => {}],
  ['a paused queue', ({ engine }) => engine.pauseQueue('default')],
  ['hours or idleness', ({ closed }) => closed.add('default')],
];

test.each(RULES)('a start by hand overrides %s and a delay, for that job alone', async (_rule, hold) => {
  const world = await createBusy();
  hold(world);
  await world.add('other', {}, 'forced', { delayMs: DAY });
  await world.act('start', 3);
  expect(world.running()).toEqual(['busy', 'forced']);
  expect(world.engine.job(3)).toMatchObject({ forced: true, atFront: false });
  // It takes up a slot like any other.
  await world.end('busy');
  expect(world.running()).toEqual(['forced']);
  expect(eventsOf(world, 3)).toEqual(['added', 'forced', 'started']);
});

test('a start by hand overrides the rate, and counts towards it', async () => {
  const world = await createBusy();
  const other = { queue: 'other' };
  world.engine.setQueue('other', { rate: '1/1h' });
  await world.add('first', other, 'second', other, 'forced', other);
  await world.clock.advance(HOUR / 2);
  await world.act('start', 4);
  expect(world.running()).toEqual(['busy', 'first', 'forced']);
  await world.clock.advance(HOUR - SECOND);
  expect(world.running()).not.toContain('second');
  await world.clock.advance(2 * SECOND);
  expect(world.running()).toContain('second');
});

test("a start by hand waits for a lock, a need and a schedule's turn, says so, and starts once they are met", async () => {
  const world = await createBusy();
  const { engine, add, act, waitOf, running, runtime } = world;
  await add('holder', { lock: 'repo', queue: 'other' });
  engine.pauseQueue('default');
  world.unmet.add('ac');
  await add('locked', { lock: 'repo' }, 'needy', AC, 'turn', { gate: { turn: 'nightly' } });
  runtime.catalog.sql(`UPDATE jobs SET schedule = 'nightly' WHERE id IN (1, 5)`).run();
  await act('start', 3, 4, 5);
  expect(running()).toEqual(['busy', 'holder']);
  expect(['locked', 'needy', 'turn'].map(waitOf)).toEqual([
    ['lock', 'the lock "repo", which job 2 holds'],
    ['need', 'mains power'],
    ['turn', 'its turn after job 1'],
  ]);
  world.unmet.clear();
  await world.end('holder');
  await world.end('busy');
  expect(running()).toEqual(['locked', 'needy', 'turn']);
});

test('a start by hand waits for the job that it comes after, and hides no other that was started', async () => {
  const world = await createBusy();
  world.engine.pauseQueue('default');
  await world.add('later', { after: [1] }, 'free', {});
  await world.act('start', 2, 3);
  expect([world.running(), world.waitOf('later')[0]]).toEqual([['busy', 'free'], 'after']);
  await world.end('busy');
  expect(world.running()).toEqual(['free', 'later']);
});

test('a start by hand ends a backoff, and holds for one run', async () => {
  const world = await createBusy();
  await world.add('flaky', { backoffMs: HOUR });
  for (const attempts of [1, 2]) {
    await world.act('start', 2);
    await world.end('flaky', { type: 'retry', reason: 'No' });
    expect(world.engine.job(2)).toMatchObject({
      attempts,
      forced: false,
      atFront: false,
      waitReason: 'backoff',
    });
  }
  await world.clock.advance(DAY);
  await world.add();
  expect(world.running()).toEqual(['busy']);
});

test('a paused job is passed over, keeps no lock from others, and has its old place once it is resumed', async () => {
  const world = await createBusy();
  await world.add('held', { lock: 'repo' }, 'a', { lock: 'repo' }, 'b', {}, 'stashed', { paused: true });
  await world.act('pause', 2);
  await world.act('front', 5);
  await world.end('busy');
  expect([world.running(), world.waitOf('held')]).toEqual([['a'], ['job-paused', 'you to resume it']]);
  await world.act('resume', 2);
  expect(await runInOrder(world)).toEqual(['a', 'held', 'b']);
  expect(eventsOf(world, 2)).toEqual(['added', 'paused', 'resumed', 'started', 'succeeded']);
  await world.act('start', 5);
  expect([world.running(), world.engine.job(5).pausedByUser]).toEqual([['stashed'], false]);
});

test('a pause takes back a start by hand that is still waiting', async () => {
  const world = await createBusy();
  world.unmet.add('ac');
  await world.add('needy', AC);
  await world.act('start', 2);
  await world.act('pause', 2);
  world.unmet.clear();
  await world.act('resume', 2);
  expect([world.running(), world.engine.job(2).forced]).toEqual([['busy'], false]);
});

test('a merge keeps the marks, can add a pause, and a retry after a cancel starts with none', async () => {
  const { engine, act, add } = await createBusy();
  await add('a', { key: 'a', paused: true }, 'b', { key: 'b' });
  await act('front', 2, 3);
  await add('a2', { key: 'a', lock: 'repo' }, 'b2', { key: 'b', paused: true });
  for (const id of [2, 3]) expect(engine.job(id)).toMatchObject({ pausedByUser: true, atFront: true });
  expect(engine.job(2)).toMatchObject({ payload: 'a2', lock: ['repo'] });
  engine.cancel(2);
  expect(engine.job(2).pausedByUser).toBe(false);
  engine.retry(2);
  expect(engine.job(2)).toMatchObject({ pausedByUser: false, atFront: false, lock: ['repo'] });
});

test('a job in the wrong state is refused with the reason, and the others of the call are left alone', async () => {
  const { engine, act, add } = await createBusy();
  await add('waiting', {}, 'gone', {});
  engine.cancel(3);
  await expect(act('front', 2, 1)).rejects.toThrow(
    'Job 1 cannot be moved to the front: it is running already.',
  );
  await expect(act('start', 2, 1)).rejects.toThrow('Job 1 cannot be started: it is running already.');
  await expect(act('pause', 2, 1)).rejects.toThrow('only a command can be stopped midway');
  for (const action of ['front', 'start', 'pause', 'resume'] as const) {
    await expect(act(action, 2, 3)).rejects.toThrow('it has finished (cancelled)');
    await expect(act(action, 2, 9)).rejects.toThrow('There is no job 9.');
  }
  expect(eventsOf({ engine }, 2)).toEqual(['added']);
});

test("the library's drain ends with paused jobs left, and takes a forced job only from its own queues", async () => {
  const { engine } = createWorld();
  const ran: string[] = [];
  engine.handle(note, ({ payload }) => void ran.push(payload));
  engine.setQueue('other');
  engine.pauseQueue('other');
  engine.enqueueMany(note, ['a', 'b', 'c'], { paused: true });
  engine.startJob(engine.enqueue(note, 'forced', { queue: 'other' }).id);
  expect(await engine.drain({ queue: 'default' })).toMatchObject({ completed: 0, held: 3 });
  expect([engine.resumeJob(1), engine.resumeJob(1), engine.resumeJob(2), engine.pauseJob(3)]).toEqual([
    true,
    false,
    true,
    false,
  ]);
  engine.frontJob(2);
  expect(await engine.drain()).toMatchObject({ completed: 3, held: 1 });
  expect(ran).toEqual(['forced', 'b', 'a']);
});
