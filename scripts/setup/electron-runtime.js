import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { canInstallFallback, installFallback } from './electron-fallback.js';
import {
  DOWNLOAD_STAMP,
  ELECTRON_PACKAGE,
  executableIn,
  FALLBACK_DIST,
  FALLBACK_STAMP,
} from '../launcher/installation.js';
import { announce, SetupError } from '../launcher/messages.js';
import { capture, isExecutable } from '../launcher/programs.js';
import { isStamped, unlessStamped } from '../launcher/stamps.js';

/**
 * @typedef {object} Electron
 * @property {string} dist Its folder.
 * @property {string} executable
 * @property {NodeJS.ProcessEnv} env The variables that make `require('electron')` find that executable.
 */

/**
 * @param {string} node
 * @returns {Electron}
 */
export function ensureElectron(node) {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return overridden(resolve(process.env.INIT_CWD ?? '', override));

  const dist = join(ELECTRON_PACKAGE, 'dist');
  const own = { dist, executable: executableIn(dist), env: {} };
  if (existsSync(DOWNLOAD_STAMP) && isExecutable(own.executable)) return own;

  // The stamp includes the wanted version, so that the download is tried again after each upgrade.
  const { version } = JSON.parse(readFileSync(join(ELECTRON_PACKAGE, 'package.json'), 'utf8'));
  const state = () => `in place of ${version}, ${isExecutable(executableIn(FALLBACK_DIST))}`;
  if (isStamped(FALLBACK_STAMP, state())) return overridden(FALLBACK_DIST);

  announce(`Downloading Electron ${version}`);
  const failure = download(node, canInstallFallback() ? 3 : 15);
  if (failure === undefined) return own;
  if (!canInstallFallback()) {
    throw new SetupError(
      `Electron's download failed: ${failure}\nCheck the network and run this again, or set ELECTRON_MIRROR ` +
        'to a mirror, or ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron.',
    );
  }
  console.error(`The download failed: ${failure}`);
  unlessStamped(FALLBACK_STAMP, state, installFallback);
  return overridden(FALLBACK_DIST);
}

/**
 * Returns why the download failed, if it did.
 *
 * @param {string} node
 * @param {number} limitMinutes
 */
function download(node, limitMinutes) {
  rmSync(DOWNLOAD_STAMP, { force: true });
  const { ok, timedOut, stderr } = capture([node, join(ELECTRON_PACKAGE, 'install.js')], {
    timeout: limitMinutes * 60_000,
  });
  if (ok) return undefined;
  if (timedOut) return `it took more than ${limitMinutes} minutes`;
  return stderr.split('\n').find((line) => line.includes('Error')) ?? stderr.trim();
}

/**
 * @param {string} dist
 * @returns {Electron}
 */
function overridden(dist) {
  const executable = executableIn(dist);
  if (!isExecutable(executable)) {
    throw new SetupError(
      `ELECTRON_OVERRIDE_DIST_PATH is set, but there is no program at ${executable}. Correct it or unset it.`,
    );
  }
  return { dist, executable, env: { ELECTRON_OVERRIDE_DIST_PATH: dist } };
}
