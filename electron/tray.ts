import { describeError, HOUR } from '@lull/core/internal/contract';
import { app, dialog, Menu, Tray } from 'electron';
import type { Backend } from '@lull/core/internal/host';
import { trayIcon } from './icon.ts';
import { refreshOnChange } from './refresh-on-change.ts';
import { showWindow } from './window.ts';

interface TrayState {
  text: string;
  engine: 'absent' | 'paused' | 'working';
}

async function readState(backend: Backend): Promise<TrayState> {
  try {
    const { text, pausedUntil } = await backend.callOrThrow('activity', {});
    return { text, engine: pausedUntil ? 'paused' : 'working' };
  } catch {
    return { text: 'The engine is unavailable', engine: 'absent' };
  }
}

function buildMenu(backend: Backend, { text, engine }: TrayState): Menu {
  const action = (label: string, act: () => Promise<unknown>): Electron.MenuItemConstructorOptions => ({
    label,
    enabled: engine !== 'absent',
    click: () =>
      void act().catch((error: unknown) =>
        dialog.showMessageBox({ type: 'error', title: label, message: describeError(error) }),
      ),
  });
  return Menu.buildFromTemplate([
    // A single ampersand would mark an access key.
    { label: text.replaceAll('&', '&&'), enabled: false },
    { type: 'separator' },
    { label: 'Open Lull', click: () => showWindow() },
    action('Drain now', () => backend.callOrThrow('drains.start', {})),
    engine === 'paused'
      ? action('Resume', () => backend.callOrThrow('activity.resume', {}))
      : action('Pause for an hour', () => backend.callOrThrow('activity.pause', { forMs: HOUR })),
    { type: 'separator' },
    { label: 'Quit', click: () => app.quit() },
  ]);
}

/** Some desktops show no tray and report no error, so no feature may depend on the tray. */
export function installTray(backend: Backend): void {
  const tray = new Tray(trayIcon());
  let shown: TrayState | undefined;

  function show(state: TrayState): void {
    if (state.text === shown?.text && state.engine === shown.engine) return;
    shown = state;
    tray.setToolTip(`Lull: ${state.text}`);
    tray.setContextMenu(buildMenu(backend, state));
  }

  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => showWindow());
  show({ text: 'Starting', engine: 'absent' });
  refreshOnChange(backend, 'activity', async () => show(await readState(backend)));
}
