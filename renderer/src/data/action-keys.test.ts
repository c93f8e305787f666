import { MINUTE } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { ActionKeys } from './action-keys.ts';

function createStorage(): Pick<Storage, 'getItem' | 'setItem'> {
  const items = new Map<string, string>();
  return { getItem: (name) => items.get(name) ?? null, setItem: (name, text) => void items.set(name, text) };
}

const NIGHTLY = { name: 'nightly' };

test('an action keeps its key until it is answered, also over a reload, and its input is not stored', () => {
  const storage = createStorage();
  const key = new ActionKeys(() => storage).take('schedules.run', NIGHTLY, 0);
  expect(storage.getItem('unanswered actions')).not.toContain('nightly');
  const keys = new ActionKeys(() => storage);
  expect(keys.take('schedules.run', { name: 'other' }, 1)).not.toBe(key);
  expect(keys.take('schedules.run', NIGHTLY, 1)).toBe(key);
  keys.markAnswered(key);
  expect(keys.take('schedules.run', NIGHTLY, 2)).not.toBe(key);
});

test('an unanswered action is a new one ten minutes after its last try, and not before', () => {
  const keys = new ActionKeys(createStorage);
  const key = keys.take('schedules.run', NIGHTLY, 0);
  expect(keys.take('schedules.run', NIGHTLY, 10 * MINUTE - 1)).toBe(key);
  expect(keys.take('schedules.run', NIGHTLY, 20 * MINUTE - 1)).not.toBe(key);
});

test('a later action makes an unanswered Pause a new one, but not an unanswered Run now', () => {
  const keys = new ActionKeys(createStorage);
  const [pause, run] = [keys.take('schedules.pause', NIGHTLY, 0), keys.take('schedules.run', NIGHTLY, 0)];
  const several = { action: 'run', names: ['a', 'b'] };
  const runSeveral = keys.take('schedules.bulk', several, 0);
  keys.markAnswered(keys.take('schedules.resume', NIGHTLY, 1));
  expect(keys.take('schedules.pause', NIGHTLY, 2)).not.toBe(pause);
  expect(keys.take('schedules.run', NIGHTLY, 2)).toBe(run);
  expect(keys.take('schedules.bulk', several, 2)).toBe(runSeveral);
});

test('keys work in a browser that blocks site data', () => {
  const keys = new ActionKeys(() => {
    throw new Error('Access is denied.');
  });
  expect(keys.take('jobs.add', {}, 0)).toBe(keys.take('jobs.add', {}, 1));
});
