import { join } from 'node:path';
import type { WindowRequest } from '@lull/core/internal/contract';
import { BrowserWindow, nativeTheme, session } from 'electron';
import { CHANNELS } from './channels.ts';
import { appIcon } from './icon.ts';
import { CONSOLE_URL } from './protocol.ts';
import { loadWindowState, trackWindowState } from './window-state-file.ts';
import { MIN_SIZE } from './window-state.ts';

export function restrictSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  );
  // The spellchecker would download dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}

function createWindow(): BrowserWindow {
  const { bounds, maximized } = loadWindowState();
  const window = new BrowserWindow({
    title: 'Lull',
    icon: appIcon(256),
    ...bounds,
    minWidth: MIN_SIZE.width,
    minHeight: MIN_SIZE.height,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111214' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  trackWindowState(window);
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  // Loading is aborted if the window is closed straight away, which is not an error.
  window.loadURL(CONSOLE_URL).catch(() => {});
  return window;
}

/** Brings the console to the front, opening it if it was closed. */
export function showWindow(): BrowserWindow {
  const window = BrowserWindow.getAllWindows()[0] ?? createWindow();
  if (window.webContents.isCrashed()) window.reload();
  if (window.isMinimized()) window.restore();
  window.focus();
  return window;
}

export function runInWindow(request: WindowRequest): void {
  const { webContents } = showWindow();
  const send = (): void => webContents.send(CHANNELS.command, request);
  if (webContents.isLoading()) webContents.once('did-stop-loading', send);
  else send();
}
