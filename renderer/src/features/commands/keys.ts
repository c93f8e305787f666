import { CONSOLE_COMMANDS } from '@lull/core/internal/contract';
import type { ConsoleCommandId } from '@lull/core/internal/contract';

export type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** A press as the table of commands spells it, or null if no shortcut could hold it. */
export function nameKey(
  { key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyPress,
  isMac: boolean,
): string | null {
  // A layout with no Latin letters has them by their place.
  const sign = (/^[^\p{ASCII}]$/u.test(key) && /^Key(.)$/.exec(code)?.[1]) || key;
  if (altKey || sign.length !== 1 || (isMac ? ctrlKey : metaKey)) return null;
  if (!ctrlKey && !metaKey) return sign.toLowerCase();
  return `Mod+${shiftKey ? 'Shift+' : ''}${sign.toUpperCase()}`;
}

const bound = (keys: string): ConsoleCommandId | undefined =>
  CONSOLE_COMMANDS.find((command) => command.keys === keys)?.id;

/** The command that a key completes, after the key before it or by itself. */
export function commandOfKey(before: string | null, key: string): ConsoleCommandId | undefined {
  return bound(`${before} ${key}`) ?? bound(key);
}
