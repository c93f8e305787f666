import { expect, test } from 'vitest';
import { queueDraftOf, readQueue } from './queue-draft.ts';

const draft = { ...queueDraftOf(), name: 'photos' };

test('an empty maximum wait lifts the limit', () => {
  const { input } = readQueue({ ...draft, when: 'idle', idleAfter: '90s' }, []);
  expect(input).toMatchObject({ idleAfterMs: 90_000, maxWaitMs: null });
});

test('idle settings are judged only while they are in view', () => {
  expect(readQueue({ ...draft, when: 'idle', maxWait: '3' }, []).errors.maxWait).toContain('has no unit');
  expect(readQueue({ ...draft, when: 'always', maxWait: '3' }, []).errors).toEqual({});
});
