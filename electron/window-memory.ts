import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow } from 'electron';
import { planWindowPlace, type WindowPlace } from './window-place.ts';

const SAVE_AFTER_MS = 300;

const file = (): string => join(app.getPath('userData'), 'place.json');

function readSaved(): string {
  try {
    return readFileSync(file(), 'utf8');
  } catch {
    return '';
  }
}

export function recallPlace(): WindowPlace {
  const areas = screen.getAllDisplays().map(({ workArea }) => workArea);
  return planWindowPlace(readSaved(), screen.getPrimaryDisplay().workArea, areas);
}

/** Saves soon after each change, since a crash gives no notice. */
export function rememberPlace(window: BrowserWindow): void {
  let unsaved: WindowPlace | undefined;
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

  function note(): void {
    // A minimised window does not say that it is maximised.
    if (window.isMinimized() || window.isFullScreen()) return;
    unsaved = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_AFTER_MS);
  }

  window.on('move', note).on('resize', note).on('maximize', note).on('unmaximize', note);
  app.on('quit', save);
  window.once('closed', () => {
    save();
    app.off('quit', save);
  });
}
