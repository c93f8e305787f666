import { expect, onTestFinished, test, vi } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';
import { until } from '../../../test/sandbox.ts';
import { describeDrain, HOUR, SECOND, type OnReturn } from '../../contract/index.ts';
import { Dispatcher } from '../../queue/claim/dispatcher.ts';

/** Jobs 1 and 2 are running in a lull, and fill the idle queue. */
async function inLull(onReturn: OnReturn = 'pause') {
  const rig = await startWithSensors();
  const { call, clock, readings, sandbox } = rig;
  await call('queues.set', { name: 'idle', concurrency: 2, onReturn });
  for (const id of [1, 2]) await rig.add(`echo ${id} >> runs; ${until('go')}`, { queue: 'idle' });
  readings.inputAt -= HOUR;
  await rig.eventually(() => sandbox.read('runs')).toHaveLength(4);
  const job = (id: number) => call('jobs.get', { id });
  return {
    ...rig,
    job,
    paused: async () => [(await job(1)).paused, (await job(2)).paused],
    drain: async () => (await call('drains.list', {}))[0],
    comeBack: () => ((readings.inputAt = clock.now()), clock.advance(3 * SECOND)),
  };
}

test('a drain counts, names and waits for the paused jobs that it continues, up to its limit', async () => {
  const { call, comeBack, paused, drain, job, sandbox, eventually } = await inLull();
  await comeBack();
  await call('drains.start', { maxJobs: 1 });
  await comeBack();
  expect(await paused()).toEqual([false, true]);
  expect(await drain()).toMatchObject({ endedAt: null, running: 1, continued: [1] });
  expect((await job(1)).journal.at(-1)).toMatchObject({ event: 'continued', note: 'By a drain' });

  sandbox.write('go');
  await eventually(drain).toMatchObject({ finished: 1, report: { completed: 1, continued: [1] } });
  const report = (await drain())?.report;
  expect(report && describeDrain(report)).toBe(
    '1 completed. Continued paused job 1. Stopped at the job limit.',
  );
  expect((await job(2)).paused).toBe(true);
});

test.each([{ maxJobs: 0 }, { forMs: 0 }, { queue: 'default' }])(
  'a drain with %j continues none',
  async (limits) => {
    const { call, comeBack, paused } = await inLull();
    await comeBack();
    await call('drains.start', limits);
    await comeBack();
    expect(await paused()).toEqual([true, true]);
  },
);

test('jobs that were working during a drain that has ended still yield', async () => {
  const { call, comeBack, paused, drain, eventually } = await inLull();
  await call('drains.start', {});
  await eventually(drain).toMatchObject({ report: { stopped: 'drained' } });
  await comeBack();
  expect(await paused()).toEqual([true, true]);
});

test.each(['pause', 'interrupt'] as const)(
  'with on-return %s, a drain that waits for a slot takes over the jobs that would yield',
  async (onReturn) => {
    const { add, call, comeBack, drain, job, sandbox, eventually } = await inLull(onReturn);
    await add('true', { queue: 'idle' });
    await call('drains.start', {});
    await comeBack();
    sandbox.write('go');
    await eventually(drain).toMatchObject({ continued: [], report: { completed: 3 } });
    expect((await job(1)).journal.map(({ event }) => event)).toEqual(['added', 'started', 'succeeded']);
  },
);

test('the jobs of a drain that fails yield again', async () => {
  const { call, comeBack, paused, drain, eventually } = await inLull();
  await comeBack();
  onTestFinished(() => void vi.restoreAllMocks());
  const fill = vi.spyOn(Dispatcher.prototype, 'fill').mockImplementation(() => {
    throw new Error('The disk is full');
  });
  await call('drains.start', {});
  await eventually(drain).toMatchObject({ continued: [1, 2], error: expect.stringContaining('full') });
  fill.mockRestore();
  await eventually(paused).toEqual([true, true]);
});
