import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';

// Links to conda-forge's libraries in the fallback Electron, and what set-up and Electron's own build leave.
const STRAYS = /^(\.lull-stamp|version|lib(EGL|GLESv2)\.so\..*|libvulkan\.so(\.1\..*)?)$/;

/**
 * electron-builder's hook, between laying out the app and signing it.
 *
 * @param {import('electron-builder').AfterPackContext} context
 */
export default function afterPack({ appOutDir, arch, electronPlatformName, packager }) {
  const resources = packager.getResourcesDir(appOutDir);
  const app = join(resources, 'app');
  keepOneBinary(app, `${electronPlatformName}-${Arch[arch]}.node`);
  forwardCore(app);
  rmSync(join(resources, 'default_app.asar'), { force: true });
  // The fallback's libEGL is the system's loader in place of Chromium's own, and lacks its other half.
  if (existsSync(join(appOutDir, 'libEGL.so.1'))) rmSync(join(appOutDir, 'libEGL.so'), { force: true });
  for (const name of readdirSync(appOutDir)) if (STRAYS.test(name)) rmSync(join(appOutDir, name));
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

/**
 * Stands in for the workspace's link from @lull/core to core/, since a link does not survive Windows.
 *
 * @param {string} app
 */
function forwardCore(app) {
  const { exports } = JSON.parse(readFileSync(join(app, 'core/package.json'), 'utf8'));
  const folder = join(app, 'node_modules/@lull/core');
  mkdirSync(join(folder, 'internal'), { recursive: true });
  for (const entry of Object.keys(exports).filter((name) => name.startsWith('./internal/'))) {
    writeFileSync(
      join(folder, `${entry}.js`),
      `export * from '../../../../core/${exports[entry].slice(2)}';\n`,
    );
  }
  const manifest = { type: 'module', exports: { './internal/*': './internal/*.js' } };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
}
