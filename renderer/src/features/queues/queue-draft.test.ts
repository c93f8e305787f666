import { expect, test } from 'vitest';
import { queueDraftOf, readQueue } from './queue-draft.ts';

const draft = { ...queueDraftOf(), name: 'photos' };

test('an empty maximum wait lifts the limit', () => {
  const { input } = readQueue({ ...draft, when: 'idle', idleAfter: '90s' }, []);
  expect(input).toMatchObject({ idleAfterMs: 90_000, maxWaitMs: null });
});

test('idle settings are validated only while they are visible', () => {
  expect(readQueue({ ...draft, when: 'idle', maxWait: '3' }, []).errors.maxWait).toContain('has no unit');
  expect(readQueue({ ...draft, when: 'always', maxWait: '3' }, []).errors).toEqual({});
});

test('a queue that runs here clears its Redis address, and a remote one keeps its slots as they were', () => {
  const address = 'redis://:secret@nas:6379';
  expect(readQueue({ ...draft, address }, []).input).toMatchObject({ remote: null, concurrency: 1 });
  const { input, errors } = readQueue({ ...draft, where: 'remote', address, slots: 'x', ahead: '50' }, []);
  expect(errors).toEqual({});
  expect(input).toMatchObject({ remote: address, ahead: 50 });
  expect(input).not.toHaveProperty('concurrency');
});

test.each(['', 'nas:secret', 'redis://:secret#1@nas', 'redis://:secret%@nas'])(
  'the address "%s" is refused, and not quoted',
  (address) => {
    const { errors } = readQueue({ ...draft, where: 'remote', address }, []);
    expect(errors.address).toContain('Redis');
    expect(errors.address).not.toContain('secret');
  },
);
