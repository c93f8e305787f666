import { expect, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';
import { HOUR, MINUTE, SECOND } from '../../contract/index.ts';

test('an idle queue keeps to its rate within one lull, and the rate starts nothing while the user is there', async () => {
  const { add, call, clock, readings, finished, eventually } = await startWithSensors();
  const job = (id: number) => call('jobs.get', { id });
  await call('queues.set', { name: 'idle', rate: '1/m' });
  for (let added = 0; added < 3; added += 1) await add('true', { queue: 'idle' });
  readings.inputAt -= HOUR;
  await eventually(async () => (await job(1)).state).not.toBe('pending');
  await finished(1);
  await clock.advance(45 * SECOND);
  expect(await job(2)).toMatchObject({ state: 'pending', waitReason: 'rate' });
  await clock.advance(15 * SECOND);
  await finished(2);
  expect((await call('idleDrains.list', {})).items).toMatchObject([{ completed: 2, stopped: null }]);

  readings.inputAt = clock.now();
  await clock.advance(2 * MINUTE);
  expect(await job(3)).toMatchObject({ state: 'pending', waitReason: 'lull' });
});
