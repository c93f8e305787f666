import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow } from 'electron';
import { planWindowState, type WindowState } from './window-state.ts';

const SAVE_AFTER_MS = 300;

const file = (): string => join(app.getPath('userData'), 'place.json');

function readSaved(): string {
  try {
    return readFileSync(file(), 'utf8');
  } catch {
    return '';
  }
}

export function loadWindowState(): WindowState {
  const areas = screen.getAllDisplays().map(({ workArea }) => workArea);
  return planWindowState(readSaved(), screen.getPrimaryDisplay().workArea, areas);
}

/** Saves soon after each change, so that a crash does not lose it. */
export function trackWindowState(window: BrowserWindow): void {
  let unsaved: WindowState | undefined;
  let timer: NodeJS.Timeout | undefined;

  function save(): void {
    clearTimeout(timer);
    try {
      if (unsaved) writeFileSync(file(), JSON.stringify(unsaved));
    } catch {
      // A full disk must not keep the window from moving or closing.
    }
    unsaved = undefined;
  }

  function saveSoon(): void {
    // A minimised window does not report that it is maximised.
    if (window.isMinimized() || window.isFullScreen()) return;
    unsaved = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_AFTER_MS);
  }

  window.on('move', saveSoon).on('resize', saveSoon).on('maximize', saveSoon).on('unmaximize', saveSoon);
  app.on('quit', save);
  window.once('closed', () => {
    save();
    app.off('quit', save);
  });
}
