import { expect, test } from 'vitest';
import { startHealthchecks } from '../../../test/healthchecks.ts';
import { startHosted } from '../../../test/hosted.ts';
import { until } from '../../../test/sandbox.ts';

test('a replaced command ends with its finally hook before the next starts, and its ping is no failure', async () => {
  const [{ call, sandbox }, service] = [await startHosted(), await startHealthchecks()];
  const sync = {
    cron: '@on success:trigger',
    overlap: 'replace',
    cwd: sandbox.work,
    run: `echo start >> log; ${until('go')}`,
    finally: `echo "$LULL_RESULT" >> log; ${until('cleaned')}`,
    ping: service.url,
  };
  const text = JSON.stringify({ schedules: { trigger: { cron: '@yearly', run: 'true' }, sync } });
  expect(await call('config.apply', { file: sandbox.path('lull.json'), text })).toMatchObject({
    problems: [],
  });
  const jobs = async () => (await call('jobs.list', { schedule: 'sync' })).items.toReversed();

  await call('schedules.run', { name: 'trigger' });
  await expect.poll(() => sandbox.read('log')).toBe('start\n');
  await call('schedules.run', { name: 'trigger' });
  await expect.poll(() => sandbox.read('log')).toBe('start\ncancelled\n');
  expect(await jobs()).toMatchObject([{ state: 'running' }, { waitReason: 'turn' }]);

  for (const name of ['go', 'cleaned']) sandbox.write(name);
  await expect
    .poll(jobs)
    .toMatchObject([
      { state: 'cancelled', reason: expect.stringMatching(/^Replaced while it ran/) },
      { state: 'succeeded' },
    ]);
  await expect.poll(() => service.endpoints()).toEqual(['start', 'log', 'start', '0']);
  expect([sandbox.read('log'), await call('attention.list', {})]).toEqual([
    'start\ncancelled\nstart\nok\n',
    [],
  ]);
});
