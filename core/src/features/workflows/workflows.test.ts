import { expect, test } from 'vitest';
import { createFlows, doing } from '../../../test/workflows.ts';
import { note } from '../../../test/world.ts';
import { DAY, HOUR, MINUTE } from '../../contract/index.ts';
import { scheduleWorkflow, taskStep, type Step } from '../../index.ts';

test('steps run in order, a three-day sleep ends on time and not before, and later steps read earlier results', async () => {
  const { engine, start, pass, ran } = createFlows();
  const reader = { ...note, kind: 'reader' };
  let seen: unknown;
  engine.handle(reader, ({ steps }) => void (seen = steps));
  const steps: Step[] = [
    doing('a'),
    { sleepMs: 3 * DAY },
    { parallel: [doing('b'), { steps: [doing('c'), doing('d')] }] },
    taskStep(reader, ''),
  ];
  const id = start(steps);
  steps.length = 0;
  await pass();
  await pass(3 * DAY - 1);
  expect(ran).toEqual(['a']);
  await pass(1);
  expect([ran, seen]).toEqual([['a', 'b', 'c', 'd'], { a: 'a', b: 'b', c: 'c', d: 'd' }]);
  expect(engine.workflows.get(id)).toMatchObject({ state: 'succeeded', stepsDone: 6, stepsTotal: 6 });
});

test('history cannot be changed', () => {
  const { start, exec } = createFlows();
  start([doing('a')]);
  expect(() => exec('UPDATE workflow_events SET at = 5')).toThrow('cannot be changed');
});

test('a retry resumes at the failed step: what succeeded never runs again, and a sleep keeps its deadline', async () => {
  const { engine, start, pass, ran, failing, rows } = createFlows();
  failing.add('bad');
  const id = start([
    doing('a'),
    { parallel: [doing('bad'), doing('good'), { name: 'nap', sleepMs: HOUR }] },
    doing('z'),
  ]);
  await pass();
  expect([engine.workflows.get(id), rows()]).toMatchObject([
    { state: 'failed', detail: 'Step "bad" failed. boom' },
    [],
  ]);
  expect(engine.retry(2)).toBe(false);

  failing.clear();
  await pass(MINUTE);
  engine.workflows.retry(id);
  expect(rows()).toEqual([`step:nap ${HOUR}`]);
  await pass(HOUR);
  expect(ran).toEqual(['a', 'bad', 'good', 'bad', 'z']);
  expect(() => engine.workflows.retry(id)).toThrow('has succeeded');
});

test('a signal sent before its wait step starts is kept, and satisfies only one wait', async () => {
  const { engine, start, pass } = createFlows();
  const id = start([doing('a'), { signal: 'go' }, { signal: 'go' }]);
  engine.workflows.signal(id, 'go', { by: 'me' });
  expect(engine.workflows.get(id).kept).toEqual(['go']);
  await pass();
  expect(engine.workflows.get(id)).toMatchObject({
    awaiting: ['go'],
    steps: [{}, { result: '{"by":"me"}' }, { state: 'waiting' }],
  });
  expect(() => engine.workflows.signal(id, 'og')).toThrow('never waits for a signal named "og"');
});

test.each([
  ['signal', 'succeeded'],
  ['timeout', 'failed'],
])(
  'of a signal and its timeout, the one recorded first wins, even while paused: %s',
  async (first, state) => {
    const { engine, start, pass, clock } = createFlows();
    const id = start([{ signal: 'go', timeoutMs: 100 }]);
    engine.workflows.pause(id);
    clock.jump(100);
    if (first === 'timeout') await pass();
    engine.workflows.signal(id, 'go');
    await pass();
    engine.workflows.resume(id);
    expect(engine.workflows.get(id).state).toBe(state);
  },
);

test('a retry gives a wait that timed out a new timeout', async () => {
  const { engine, start, pass, rows } = createFlows();
  const id = start([{ name: 'w', signal: 'go', timeoutMs: 100 }]);
  await pass(150);
  engine.workflows.retry(id);
  expect([engine.workflows.get(id).state, rows()]).toEqual(['running', ['step:w 250']]);
});

test('a paused workflow starts no job, and on resume continues past the timers that fired meanwhile', async () => {
  const { engine, start, pass, ran, events } = createFlows();
  const id = start([{ parallel: [doing('queued'), { steps: [{ sleepMs: 5 }, doing('after')] }] }]);
  engine.workflows.pause(id);
  await pass(10);
  expect([ran, events('timer-fired').length]).toEqual([[], 1]);
  engine.workflows.resume(id);
  await pass();
  expect(ran).toEqual(['queued', 'after']);
});

test('a deadline times the workflow out and cancels its steps, running ones too', async () => {
  const { engine, start, clock, rows } = createFlows();
  const slow = { ...note, kind: 'slow' };
  engine.handle(slow, ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject)));
  const id = start(
    [{ parallel: [taskStep(slow, ''), taskStep({ ...note, kind: 'unhandled' }, ''), { sleepMs: DAY }] }],
    { deadlineMs: 1000 },
  );
  const drained = engine.drain();
  await clock.advance(1000);
  await engine.workflows.tick();
  await drained;
  expect([engine.workflows.get(id).state, engine.job(1).state, engine.job(2).state, rows()]).toEqual([
    'timed-out',
    'cancelled',
    'cancelled',
    [],
  ]);
});

test('the last step cancels the deadline, and a repeat is a new run with its own history and deadline', async () => {
  const { engine, start, pass, ran, rows, clock } = createFlows();
  const id = start([doing('a')], { deadlineMs: HOUR, repeatAfterMs: DAY });
  await pass();
  expect(rows()).toEqual([`repeat ${DAY}`]);
  clock.jump(DAY);
  await engine.workflows.tick();
  expect([engine.workflows.get(id), rows()]).toMatchObject([
    { run: 2, stepsDone: 0 },
    [`deadline ${DAY + HOUR}`],
  ]);
  await pass();
  engine.workflows.cancel(id);
  await pass(2 * DAY);
  expect([ran, engine.workflows.get(id).state]).toEqual([['a', 'a'], 'cancelled']);
});

test('a failure does not wait for a parallel job that has not started', async () => {
  const { engine, start, pass, failing } = createFlows();
  failing.add('bad');
  const id = start([{ parallel: [doing('bad'), taskStep({ ...note, kind: 'unhandled' }, '')] }]);
  await pass();
  expect([engine.workflows.get(id).state, engine.job(2).state]).toEqual(['failed', 'cancelled']);
});

test('a retry also gives a new timeout to a wait whose timer fired during a pause', async () => {
  const { engine, start, pass } = createFlows();
  const id = start([{ signal: 'go', timeoutMs: 100 }]);
  engine.workflows.pause(id);
  await pass(100);
  engine.workflows.cancel(id);
  engine.workflows.retry(id);
  expect(engine.workflows.get(id)).toMatchObject({ state: 'running', awaiting: ['go'] });
});

test('an approval sent twice does not approve the next run, and one sent between the runs does', async () => {
  const { engine, start, pass, ran } = createFlows();
  const id = start([{ signal: 'go' }, doing('publish')], { repeatAfterMs: HOUR });
  for (let sent = 0; sent < 2; sent += 1) engine.workflows.signal(id, 'go');
  for (const ms of [0, HOUR]) await pass(ms);
  expect(ran).toHaveLength(1);
  for (const ms of [0, HOUR]) {
    engine.workflows.signal(id, 'go');
    await pass(ms);
  }
  expect(ran).toHaveLength(3);
});

test("cancelling a step's job fails its workflow", () => {
  const { engine, start } = createFlows();
  const id = start([doing('a')]);
  engine.cancel(1);
  expect(engine.workflows.get(id).state).toBe('failed');
});

test.each([
  ['skip', 1, 2],
  ['queue', 1, 0],
  ['allow', 3, 0],
] as const)(
  "a schedule's overlap policy %s counts a sleeping workflow as unfinished",
  async (overlap, started, missed) => {
    const { engine, pass, ran } = createFlows();
    const workflow = { name: 'flow', steps: [doing('a'), { sleepMs: 150_000 }] };
    engine.schedules.declare([scheduleWorkflow({ name: 's', cron: '* * * * *', overlap, workflow })]);
    for (let minute = 0; minute < 3; minute += 1) {
      await pass(MINUTE);
      await engine.schedules.tick();
      await pass();
    }
    expect([ran.length, engine.schedules.list()[0]?.missed]).toEqual([started, missed]);
    await pass(30_000);
    expect(engine.job(1)).toMatchObject({ state: 'succeeded', workflowId: 1 });
    expect(ran).toHaveLength(overlap === 'queue' ? 2 : started);
    expect(engine.schedules.list()[0]?.lastSuccessAt).not.toBeNull();
  },
);

test('a finished workflow is pruned with its history, and a sleeping one is kept', async () => {
  const { engine, start, pass } = createFlows();
  const [done, sleeping] = [start([doing('a')]), start([{ sleepMs: 90 * DAY }])];
  await pass();
  await pass(31 * DAY);
  await engine.prune();
  expect(() => engine.workflows.get(done)).toThrow('no workflow');
  expect(engine.workflows.get(sleeping).state).toBe('running');
});
