import { expect, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';

test('default has 4 slots and idle 1 from the start, and a new queue has 1', async () => {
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
