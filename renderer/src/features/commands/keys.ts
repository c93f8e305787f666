import { CONSOLE_COMMANDS } from '@lull/core/internal/contract';
import type { ConsoleCommandId } from '@lull/core/internal/contract';

export type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** A key press as it is written in `CONSOLE_COMMANDS`, or null if it cannot be part of a shortcut. */
export function nameKey(
  { key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyPress,
  isMac: boolean,
): string | null {
  // On a layout with no Latin letters, the key's physical position is used.
  const character = (/^[^\p{ASCII}]$/u.test(key) && /^Key(.)$/.exec(code)?.[1]) || key;
  if (altKey || character.length !== 1 || (isMac ? ctrlKey : metaKey)) return null;
  if (!ctrlKey && !metaKey) return character.toLowerCase();
  return `Mod+${shiftKey ? 'Shift+' : ''}${character.toUpperCase()}`;
}

const bound = (keys: string): ConsoleCommandId | undefined =>
  CONSOLE_COMMANDS.find((command) => command.keys === keys)?.id;

/** The command that a key completes, after the key before it or by itself. */
export function commandOfKey(before: string | null, key: string): ConsoleCommandId | undefined {
  return bound(`${before} ${key}`) ?? bound(key);
}
