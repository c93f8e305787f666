import { mkdirSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import { seedScheduleHistory } from '../../catalog/migrations/format-7/schedule-history.ts';

test("a command's figures are its job's, and reach the metrics", async () => {
  const { call, finished, sandbox } = await startHosted();
  await call('schedules.add', {
    name: 's',
    cron: '@yearly',
    job: { command: 'sleep 0.05', cwd: sandbox.work },
  });
  const run = async () => finished((await call('schedules.run', { name: 's' })).id);
  const jobs = [await run(), await run(), await run()].toReversed();
  const { runs, usual } = await call('schedules.history', { name: 's' });
  expect(runs).toMatchObject(
    jobs.map(({ id, activeMs, cpuMs, peakBytes }) => ({ jobId: id, durationMs: activeMs, cpuMs, peakBytes })),
  );
  const lines = (await call('metrics', {})).split('\n');
  expect(lines).toContain(
    `lull_schedule_last_duration_seconds{schedule="s"} ${Number(jobs[0]?.activeMs) / 1000}`,
  );
  expect(lines).toContain(
    `lull_schedule_usual_duration_seconds{schedule="s"} ${Number(usual.durationMs) / 1000}`,
  );
  expect(lines).toContain('lull_schedule_slowdown_ratio{schedule="s"} 1');
});

test('a schedule that repeats a batch has the length and the result of each pass, also after an upgrade', async () => {
  const { call, sandbox } = await startHosted();
  mkdirSync(sandbox.path('files'));
  const job = { command: ': {}; sleep 0.2; false', cwd: sandbox.work };
  await call('batches.start', { name: 'b', folder: sandbox.path('files'), job });
  await expect.poll(() => call('batches.get', { name: 'b' })).toMatchObject({ openPass: null });
  sandbox.write('files/a');
  await call('schedules.add', { name: 's', cron: '@yearly', job: { batch: 'b' } });
  const { id } = await call('schedules.run', { name: 's' });
  const runs = async () => (await call('schedules.history', { name: 's' })).runs;
  const expected = [
    {
      jobId: id,
      result: 'failed',
      measured: 'pass',
      cpuMs: null,
      durationMs: expect.toSatisfy((ms: number) => ms >= 200),
    },
  ];
  await expect.poll(runs).toMatchObject(expected);

  const db = new Database(catalogFile(sandbox.home)).exec(
    'DELETE FROM schedule_runs; DELETE FROM schedule_days',
  );
  seedScheduleHistory(db);
  db.close();
  expect(await runs()).toMatchObject(expected);
});

test('the command line lists a history, filters and sorts, and acts on several names', async () => {
  const { call, finished, sandbox } = await startHosted();
  for (const [name, command] of Object.entries({ good: 'true', bad: 'false' })) {
    await call('schedules.add', {
      name,
      cron: '@yearly',
      tz: 'Asia/Tokyo',
      job: { command, cwd: sandbox.work },
    });
    await finished((await call('schedules.run', { name })).id);
  }
  const lull = (words: string) => sandbox.lull('schedule', ...words.split(' '));
  expect((await lull('history bad')).stdout).toMatch(/Zone +Asia\/Tokyo\n\nJOB +ENDED.*\n +2 .* failed/);
  expect((await lull('history bad --days')).stdout).toMatch(/\n\d{4}-\d\d-\d\d +0 +1\n/);
  expect(JSON.parse((await lull('list --health failed active --sort health --json')).stdout)).toMatchObject([
    { name: 'bad', health: 'failed', lastRun: { result: 'failed' }, slowdown: null },
    { name: 'good', health: 'active' },
  ]);
  expect(await lull('pause good nope bad')).toMatchObject({
    code: 1,
    stdout: 'Paused 2 schedules. 1 schedule could not be paused.\n',
    stderr: expect.stringContaining('nope: There is no schedule named "nope".'),
  });
});
