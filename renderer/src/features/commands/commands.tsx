import { SECOND } from '@lull/core/internal/contract';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { desktop } from '../../data/connection.ts';
import { IS_MAC } from '../../ui/keys.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { commandOfKey, nameKey } from './keys.ts';
import { commandDialog } from './opened-dialog.ts';
import { Palette } from './palette.tsx';
import { isCovered, leaveCommandDialog, runCommand } from './run-command.ts';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';

const SEQUENCE_MS = 2 * SECOND;
const TAKES_TEXT = 'textarea, select, input:not([type=checkbox], [type=radio])';

function hearShortcuts(): () => void {
  let before: { key: string | null; at: number } | undefined;

  function onKeyDown(event: KeyboardEvent): void {
    // Filling a form from the browser's memory sends events that have no key.
    if (!event.key || event.isComposing || event.repeat) return;
    const key = nameKey(event, IS_MAC);
    const first = before && event.timeStamp - before.at < SEQUENCE_MS ? before.key : null;
    before = undefined;
    if (key === null) return;
    const isTyping = event.target instanceof Element && event.target.matches(TAKES_TEXT);
    if (!key.startsWith('Mod+') && (isTyping || isCovered())) return;

    const id = commandOfKey(first, key);
    if (!id) {
      before = { key, at: event.timeStamp };
      return;
    }
    event.preventDefault();
    // A list would take the same key as the start of a row's name.
    event.stopPropagation();
    runCommand(id);
  }

  window.addEventListener('keydown', onKeyDown, true);
  return () => window.removeEventListener('keydown', onKeyDown, true);
}

/** Hears the shortcuts and the native menus, and shows the palette or the help. */
export function Commands(): ReactNode {
  const dialog = useSharedState(commandDialog);
  useEffect(hearShortcuts, []);
  // A command that was waiting for the window comes at once, and cannot render from within an effect.
  useEffect(() => desktop?.onCommand((id) => void setTimeout(runCommand, 0, id)), []);
  if (dialog === 'palette') return <Palette onClose={leaveCommandDialog} />;
  return dialog === 'shortcuts' && <ShortcutsDialog onClose={leaveCommandDialog} />;
}
