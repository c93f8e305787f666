import { expect, test } from 'vitest';
import { startHosted } from '../../test/hosted.ts';
import { until } from '../../test/sandbox.ts';
import { TALLY_STATES, type Job, type JobFilter } from '../contract/index.ts';

test('every command, metric and filter counts a mixed state in the same way', async () => {
  const { call, add, finished, sandbox } = await startHosted();
  const print = async (...args: string[]): Promise<string> => (await sandbox.lull(...args)).stdout;
  const tallyOf = async (filter: JobFilter) => (await call('jobs.tally', filter)).tally;
  await call('queues.set', { name: 'default', concurrency: 3 });
  const [dismissed] = [
    await add('false'),
    await finished(await add('false')),
    await finished(await add('true')),
  ];
  await finished(dismissed);
  await call('attention.dismiss', { jobIds: [dismissed] });
  await call('jobs.cancel', { ids: [await add('true', { delayMs: 3_600_000 })] });
  for (const name of 'abcdefgh') sandbox.write(`in/${name}`);
  await call('batches.start', {
    name: 'in',
    folder: sandbox.path('in'),
    job: { command: `${until('never')} # {}` },
  });
  await expect.poll(() => tallyOf({ batch: 'in' })).toMatchObject({ running: 3, pending: 5 });
  const firstOf = async (countedAs: 'running' | 'pending'): Promise<number[]> =>
    (await call('jobs.list', { batch: 'in', countedAs, limit: 1 })).items.map(({ id }) => id);
  const paused = [...(await firstOf('pending')), ...(await firstOf('running'))];
  await call('jobs.pause', { ids: paused });

  const unfinished = { pending: 4, running: 2, paused: 2 };
  const { succeeded } = await call('jobs.count', {});
  const tally = { ...unfinished, succeeded, failed: 2, cancelled: 1 };
  await expect.poll(() => tallyOf({})).toEqual(tally);
  // A bound makes the engine read the jobs, and not its stored counts.
  expect(await tallyOf({ upToId: 1000 })).toEqual(tally);
  expect((await call('queues.list', {})).find(({ name }) => name === 'default')?.tally).toEqual(tally);
  const ofBatch = { ...unfinished, succeeded: 0, failed: 0, cancelled: 0 };
  expect((await call('batches.get', { name: 'in' })).tally).toEqual(ofBatch);
  expect(await tallyOf({ batch: 'in', current: true })).toEqual(ofBatch);
  const metrics = await call('metrics', {});
  for (const state of TALLY_STATES) {
    expect((await call('jobs.list', { countedAs: state })).items, state).toHaveLength(tally[state]);
    expect(metrics).toContain(`lull_job_tally{queue="default",state="${state}"} ${tally[state]}\n`);
  }
  expect((await call('activity', {})).text).toBe('Running 2 jobs. 2 jobs paused by hand');

  const status = await print('status');
  expect(status).toContain(
    `4 pending, 2 running, 2 paused, ${succeeded} succeeded, 2 failed (1 unresolved), 1 cancelled\n`,
  );
  expect(await print('queue', 'list')).toMatch(
    /PENDING +PAUSED +UNRESOLVED.*\ndefault +always +3\/3 +4 +2 +1 /,
  );
  expect(await print('batch', 'show', 'in')).toContain('0 of 8, 2 running, 2 paused, 4 waiting\n');
  expect((await sandbox.json('jobs', '--state', 'paused')).map(({ id }: Job) => id)).toEqual(paused);
  expect(await sandbox.json('jobs', '--unresolved')).toMatchObject([{ id: 2 }]);

  const { attentionCount } = await call('overview', {});
  expect([attentionCount, (await call('attention.list', {})).length]).toEqual([1, 1]);
  expect(status).toContain('1 thing needs it');
  expect(metrics).toContain('lull_attention 1\n');
  // The released counts still go by `state`.
  expect((await call('status', {})).jobs).toEqual({
    pending: 5,
    running: 3,
    succeeded,
    failed: 2,
    cancelled: 1,
  });
});

test('a backfill of an earlier time leaves a failure unresolved, and a later time resolves it', async () => {
  const { call, finished, sandbox } = await startHosted();
  await call('schedules.add', {
    name: 'yearly',
    cron: '0 0 1 1 *',
    tz: 'UTC',
    job: { command: 'test -e mended', cwd: sandbox.work },
  });
  async function runFor(year: number): Promise<number> {
    await call('schedules.backfill', {
      name: 'yearly',
      from: `${year - 1}-12-01T00:00:00Z`,
      to: `${year}-02-01T00:00:00Z`,
    });
    await finished((await call('jobs.list', { limit: 1 })).items[0]?.id ?? 0);
    return (await call('jobs.count', { unresolved: true })).failed;
  }
  expect(await runFor(2023)).toBe(1);
  sandbox.write('mended');
  expect(await runFor(2022)).toBe(1);
  expect(await runFor(2024)).toBe(0);
});

test('a filter takes the jobs that it names, leaves out its exceptions, and none that came or ended later', async () => {
  const { call, add } = await startHosted();
  await call('queues.pause', { name: 'default' });
  for (let count = 0; count < 6; count += 1) await add('true');
  const listed = async (filter: JobFilter): Promise<number[]> =>
    (await call('jobs.list', filter)).items.map(({ id }) => id);
  expect(await listed({ ids: [2, 5, 99] })).toEqual([5, 2]);
  expect(await listed({ ids: [] })).toEqual([]);

  const filter = { upToId: 5, exceptIds: [1, 3] };
  expect(await call('jobs.count', filter)).toMatchObject({ pending: 3 });
  expect(await call('jobs.cancel', { filter })).toEqual({ changed: 3, skipped: 0 });
  const { at: endedBy } = await call('jobs.tally', {});
  await expect.poll(async () => (await call('jobs.tally', {})).at).not.toBe(endedBy);
  await call('jobs.cancel', { ids: [1] });
  expect(await listed({ countedAs: 'cancelled', endedBy })).toEqual([5, 4, 2]);
  const ids = Array.from({ length: 50_001 }, (_, index) => index + 1);
  await expect(call('jobs.count', { ids })).rejects.toThrow('ids must have at most 50,000 ids');
});
