import { expect, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';

test('the default queue starts with 4 slots, the idle queue with 1, and a new queue with 1', async () => {
  const { call } = await startWithSensors();
  await call('queues.set', { name: 'new' });
  expect(
    (await call('queues.list', {})).map(({ name, when, concurrency }) => [name, when, concurrency]),
  ).toEqual([
    ['default', 'always', 4],
    ['idle', 'idle', 1],
    ['new', 'always', 1],
  ]);
});
