import { SECOND } from '@lull/core/internal/contract';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { desktop } from '../../data/connection.ts';
import { IS_MAC } from '../../ui/keys.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { focusFind } from '../output/find-focus.ts';
import { ConfirmCommand } from './confirm-command.tsx';
import { commandOfKey, nameKey } from './keys.ts';
import { commandDialog } from './opened-dialog.ts';
import { Palette } from './palette.tsx';
import { isDialogOrMenuOpen, leaveCommandDialog, runCommand, runRequest } from './run-command.ts';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';

const SEQUENCE_MS = 2 * SECOND;
const TEXT_INPUTS = 'textarea, [contenteditable=true], select, input:not([type=checkbox], [type=radio])';

function listenForShortcuts(): () => void {
  let before: { key: string | null; at: number } | undefined;

  function onKeyDown(event: KeyboardEvent): void {
    // The browser's autofill sends events that have no key.
    if (!event.key || event.isComposing || event.repeat) return;
    const key = nameKey(event, IS_MAC);
    const first = before && event.timeStamp - before.at < SEQUENCE_MS ? before.key : null;
    before = undefined;
    if (key === null) return;
    // A browser's own Find would see only the lines of an output that are in view.
    if (key === 'Mod+F' && focusFind()) return event.preventDefault();
    const isTyping = event.target instanceof Element && event.target.matches(TEXT_INPUTS);
    if (!key.startsWith('Mod+') && (isTyping || isDialogOrMenuOpen())) return;

    const id = commandOfKey(first, key);
    if (!id) {
      before = { key, at: event.timeStamp };
      return;
    }
    event.preventDefault();
    // A focused list would also use the key for its type-ahead search.
    event.stopPropagation();
    runCommand(id);
  }

  window.addEventListener('keydown', onKeyDown, true);
  return () => window.removeEventListener('keydown', onKeyDown, true);
}

/** Listens for shortcuts and native menu commands, and shows the palette or the list of shortcuts. */
export function Commands(): ReactNode {
  const dialog = useSharedState(commandDialog);
  useEffect(listenForShortcuts, []);
  // A command sent before the window opened arrives synchronously, and flushSync cannot run inside an effect.
  useEffect(() => desktop?.onCommand((request) => void setTimeout(runRequest, 0, request)), []);
  if (dialog === 'palette') return <Palette onClose={leaveCommandDialog} />;
  return dialog === 'shortcuts' ? <ShortcutsDialog onClose={leaveCommandDialog} /> : <ConfirmCommand />;
}
