import { join } from 'node:path';
import { describeError } from '@lull/core/internal/contract';
import {
  APP_IS_OPEN,
  Backend,
  leaveStartingFolder,
  PLACE_FLAG,
  prepareHome,
  preventAppNap,
  resolveHome,
  surviveTerminal,
} from '@lull/core/internal/host';
import { app, dialog, powerMonitor } from 'electron';
import { APP_ID } from './app-id.ts';
import { connectWindows } from './ipc.ts';
import { hasHiddenFlag, loginItem, startedHidden } from './login-item.ts';
import { installMenu } from './menu.ts';
import { showNotifications } from './notifications.ts';
import { declareProtocol, serveConsole } from './protocol.ts';
import { stopEngineOnQuit } from './quit.ts';
import { desktopSensors } from './sensors.ts';
import { installTray } from './tray.ts';
import { restrictSession, runInWindow, showWindow } from './window.ts';

// Copied before Chromium and GTK add their own variables, which users' commands must not inherit.
const launchEnvironment = { ...process.env };

function homeArgument(): string | undefined {
  const flag = process.argv.indexOf('--home');
  return flag >= 0 ? process.argv[flag + 1] : app.commandLine.getSwitchValue('home');
}

function showPlace(argv: string[]): void {
  const address = argv.find((word) => word.startsWith(PLACE_FLAG))?.slice(PLACE_FLAG.length);
  if (address) runInWindow({ address });
}

async function run(): Promise<void> {
  const home = resolveHome(homeArgument());
  prepareHome(home);
  // Chromium deletes files in its profile, so the catalog stays outside it. One app runs for each profile.
  app.setPath('userData', join(home, 'window'));
  if (!app.requestSingleInstanceLock()) return;

  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  declareProtocol();
  // With no listener Electron would quit, and closing the window must not stop any work.
  app.on('window-all-closed', () => {});
  await app.whenReady();

  // After `ready`, since Chromium installs signal handlers of its own until then.
  surviveTerminal();
  leaveStartingFolder();
  preventAppNap();
  const backend = new Backend({
    home,
    kind: 'desktop',
    env: launchEnvironment,
    sensors: desktopSensors(),
  });
  restrictSession();
  serveConsole(join(import.meta.dirname, '../renderer'));
  connectWindows(backend, loginItem(home));
  stopEngineOnQuit(backend);
  installMenu();
  installTray(backend);
  showNotifications(backend);
  powerMonitor.on('suspend', () => void backend.ownHost().then((host) => host?.notePowerEvent('suspend')));
  powerMonitor.on('resume', () => void backend.ownHost().then((host) => host?.notePowerEvent('resume')));
  app.on('second-instance', (_event, argv) => hasHiddenFlag(argv) || showWindow()).on('activate', showWindow);
  if (!startedHidden()) showWindow().webContents.once('did-finish-load', () => console.log(APP_IS_OPEN));
  // Without a window, the user would never learn that the engine failed to start.
  else void backend.call('status', {}).then((reply) => 'error' in reply && showWindow());
  showPlace(process.argv);
  app.on('second-instance', (_event, argv) => showPlace(argv));
  await backend.run();
}

run().then(
  () => app.exit(),
  (error: unknown) => {
    dialog.showErrorBox('Lull has to quit', describeError(error));
    app.exit(3);
  },
);
