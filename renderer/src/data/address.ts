import { formatConsoleAddress, parseConsoleAddress, SECOND } from '@lull/core/internal/contract';
import type { ConsoleAddress } from '@lull/core/internal/contract';
import { useSyncExternalStore } from 'react';

/** `push` makes a step that Back undoes. */
export type HistoryMode = 'push' | 'replace';

/** The field that holds the cursors of a list's pages. */
export const PAGES_FIELD = 'pages';

const listeners = new Set<() => void>();
let current: ConsoleAddress | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Browsers ignore or refuse more than about ten changes a second, which a held arrow key exceeds. */
function write(mode: HistoryMode): void {
  clearTimeout(retry);
  const fragment = formatConsoleAddress(currentAddress());
  if (fragment === location.hash) return;
  try {
    history[mode === 'push' ? 'pushState' : 'replaceState'](null, '', fragment);
  } catch {
    // Tried again below.
  }
  if (formatConsoleAddress(parseConsoleAddress(location.hash)) !== fragment)
    retry = setTimeout(write, SECOND, mode);
}

export function currentAddress(): ConsoleAddress {
  return (current ??= parseConsoleAddress(location.hash));
}

export function setAddress(address: ConsoleAddress, mode: HistoryMode): void {
  current = parseConsoleAddress(formatConsoleAddress(address));
  write(mode);
  for (const listener of listeners) listener();
}

/** Changes some fields of the current address. Undefined removes one. */
export function setFields(changes: Record<string, string | undefined>, mode: HistoryMode = 'replace'): void {
  const { screen, fields } = currentAddress();
  const kept = Object.entries({ ...fields, ...changes }).filter(([, text]) => text !== undefined);
  setAddress({ screen, fields: Object.fromEntries(kept) as ConsoleAddress['fields'] }, mode);
}

/** Renders again only when the part that `read` returns has changed. */
export function useAddress<Part extends string | number | undefined>(
  read: (address: ConsoleAddress) => Part,
): Part {
  return useSyncExternalStore(subscribe, () => read(currentAddress()));
}
