import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { toErrorData } from '@lull/core/internal/contract';
import { app, BrowserWindow, ipcMain, nativeTheme } from 'electron';
import type { Backend } from '@lull/core/internal/host';
import { CHANNELS } from './channels.ts';
import { pickPath } from './file-dialogs.ts';
import type { LoginItem } from './login-item.ts';
import { CONSOLE_URL } from './protocol.ts';

/** Accepts calls only from the console's top frame. */
function handle(channel: string, respond: (window: BrowserWindow, ...args: unknown[]) => unknown): void {
  ipcMain.handle(channel, ({ sender, senderFrame }, ...args: unknown[]) => {
    const window = BrowserWindow.fromWebContents(sender);
    if (window && senderFrame === sender.mainFrame && senderFrame.url.startsWith(CONSOLE_URL))
      return respond(window, ...args);
    throw new Error('Only the Lull console may use this channel.');
  });
}

export function connectWindows(backend: Backend, login: LoginItem): void {
  handle(CHANNELS.call, (_window, method, input, key) =>
    backend.call(String(method), input, typeof key === 'string' ? key : undefined),
  );
  handle(CHANNELS.quit, () => app.quit());
  handle(CHANNELS.pickPath, (window, kind, typed) =>
    pickPath(
      window,
      kind === 'folder' || kind === 'new file' ? kind : 'file',
      typeof typed === 'string' ? typed : '',
    ),
  );
  handle(CHANNELS.saveText, async (window, suggestedName, text) => {
    const file = await pickPath(window, 'new file', basename(String(suggestedName)));
    if (file !== null) await writeFile(file, String(text));
    return file !== null;
  });

  handle(CHANNELS.setTheme, ({ webContents }, theme) => {
    nativeTheme.themeSource = theme === 'light' || theme === 'dark' ? theme : 'system';
    // The console saves the theme in localStorage, which Chromium would otherwise write to disk only later.
    webContents.session.flushStorageData();
  });

  /** The doctor may run in another process, which cannot ask the system. */
  function readLoginItem(): boolean {
    const startsAtLogin = login.isOn();
    void backend.call('app.report', { startsAtLogin, loginRefusal: login.refusal?.() ?? null });
    return startsAtLogin;
  }
  // The user may have changed it in the system's settings, which send no event.
  app.on('browser-window-focus', readLoginItem);
  backend.subscribe((topics) => topics === 'all' && readLoginItem());
  handle(CHANNELS.startsAtLogin, readLoginItem);
  handle(CHANNELS.setStartsAtLogin, (_window, on) => {
    try {
      login.set(on === true);
      return null;
    } catch (error) {
      return toErrorData(error);
    }
  });

  backend.subscribe((topics) => {
    for (const { webContents } of BrowserWindow.getAllWindows()) {
      if (!webContents.isDestroyed() && !webContents.isCrashed()) webContents.send(CHANNELS.topics, topics);
    }
  });
}
