import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { IS_CHECKOUT, LAUNCHER, ROOT, RUNTIME } from './checkout.js';

export const ELECTRON_PACKAGE = join(ROOT, 'node_modules', 'electron');
// Electron's installer writes this last.
export const DOWNLOAD_STAMP = join(ELECTRON_PACKAGE, 'path.txt');
export const FALLBACK_DIST = join(RUNTIME, 'electron');
export const FALLBACK_STAMP = join(FALLBACK_DIST, '.lull-stamp');

/** The `Installation` of a checkout, of an install from npm, or of a packaged app that runs as Node. */
export function describeInstallation() {
  const consoleFolder = join(ROOT, 'out', 'renderer');
  const command = [process.execPath, '--', LAUNCHER];
  if (process.versions.electron) {
    return {
      command:
        process.platform === 'win32'
          ? [join(ROOT, '..', '..', 'bin', 'lull.cmd')]
          : ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1', ...command],
      consoleFolder,
      app: IS_CHECKOUT ? checkoutApp() : [process.execPath, ...sandboxFlags()],
    };
  }
  return { command, consoleFolder, app: IS_CHECKOUT ? checkoutApp() : null };
}

function checkoutApp() {
  const dist = installedElectron();
  return dist ? [executableIn(dist), ...sandboxFlags(), ROOT] : null;
}

function installedElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return resolve(override);
  if (existsSync(DOWNLOAD_STAMP)) return join(ELECTRON_PACKAGE, 'dist');
  return existsSync(FALLBACK_STAMP) ? FALLBACK_DIST : null;
}

/** Chromium refuses to start as root with its sandbox on. */
export function sandboxFlags() {
  return process.platform === 'linux' && process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}

/** @param {string} dist */
export function executableIn(dist) {
  if (process.platform === 'darwin') return join(dist, 'Electron.app/Contents/MacOS/Electron');
  return join(dist, process.platform === 'win32' ? 'electron.exe' : 'electron');
}
