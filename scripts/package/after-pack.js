import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';

// The fallback Electron's links to conda-forge's libraries, and files left by set-up and by Electron's own build.
const UNWANTED_FILES = /^(\.lull-stamp|version|lib(EGL|GLESv2)\.so\..*|libvulkan\.so(\.1\..*)?)$/;

/**
 * electron-builder calls this after it has copied the app, and before it signs it.
 *
 * @param {import('electron-builder').AfterPackContext} context
 */
export default function afterPack({ appOutDir, arch, electronPlatformName, packager }) {
  const resources = packager.getResourcesDir(appOutDir);
  const app = join(resources, 'app');
  keepOneBinary(app, `${electronPlatformName}-${Arch[arch]}.node`);
  rmSync(join(resources, 'default_app.asar'), { force: true });
  // The fallback's libEGL is the system's loader, not Chromium's own, and the libraries that it loads are missing.
  if (existsSync(join(appOutDir, 'libEGL.so.1'))) rmSync(join(appOutDir, 'libEGL.so'), { force: true });
  for (const name of readdirSync(appOutDir)) if (UNWANTED_FILES.test(name)) rmSync(join(appOutDir, name));
}

/**
 * @param {string} app
 * @param {string} wanted
 */
function keepOneBinary(app, wanted) {
  const folder = join(app, 'node_modules/better-sqlite3/prebuilds');
  const names = readdirSync(folder);
  if (!names.includes(wanted)) throw new Error(`better-sqlite3 has no ${wanted}.`);
  for (const name of names) if (name !== wanted) rmSync(join(folder, name));
}
