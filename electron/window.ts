import { join } from 'node:path';
import { BrowserWindow, nativeTheme, session } from 'electron';
import { CHANNELS } from './channels.ts';
import { appIcon } from './icon.ts';
import { CONSOLE_URL } from './protocol.ts';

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
  const window = new BrowserWindow({
    title: 'Lull',
    icon: appIcon(256),
    width: 1280,
    height: 800,
    minWidth: 900,
    minHeight: 560,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111214' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  // Loading is cut short when the window is closed at once, which is no fault.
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

export function showNotices(): void {
  const { webContents } = showWindow();
  const send = (): void => webContents.send(CHANNELS.showNotices);
  if (webContents.isLoading()) webContents.once('did-stop-loading', send);
  else send();
}
