import { CONSOLE_COMMANDS } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { commandOfKey, nameKey } from './keys.ts';

const PLAIN = { code: '', ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  [{ key: 'k', ctrlKey: true }, false, 'Mod+K'],
  [{ key: 'k', metaKey: true }, true, 'Mod+K'],
  [{ key: 'k', ctrlKey: true }, true, null],
  [{ key: 'k', metaKey: true }, false, null],
  [{ key: 'K', ctrlKey: true, shiftKey: true }, false, 'Mod+Shift+K'],
  [{ key: 'л', code: 'KeyK', ctrlKey: true }, false, 'Mod+K'],
  [{ key: 'g', altKey: true }, false, null],
  [{ key: 'G' }, false, 'g'],
  [{ key: '?', shiftKey: true }, false, '?'],
  [{ key: 'Enter' }, false, null],
])('%j, with macOS %s, is named %s', (press, isMac, name) => {
  expect(nameKey({ ...PLAIN, ...press }, isMac)).toBe(name);
});

test('the keys of each command lead to it and to no other', () => {
  const keyed = CONSOLE_COMMANDS.filter(({ keys }) => keys);
  const reached = keyed.map(({ keys = '' }) => {
    const [last = '', first = null] = keys.split(' ').toReversed();
    return first && commandOfKey(null, first) ? 'cut short' : commandOfKey(first, last);
  });
  expect(reached).toEqual(keyed.map(({ id }) => id));
  expect(commandOfKey(null, 'q')).toBeUndefined();
});
