import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ROOT } from '../launcher/checkout.js';
import { announce, SetupError } from '../launcher/messages.js';
import { capture, isOnPath, run } from '../launcher/programs.js';

/** @import { Command } from '../launcher/programs.js' */

// What Electron and better-sqlite3 link or load. GTK depends on the X11, ATK, Cairo, Pango and CUPS libraries.
const DEPENDS = [
  'libc6 (>= 2.34)',
  'libstdc++6 (>= 11)',
  'libgtk-3-0t64 | libgtk-3-0',
  'libasound2t64 | libasound2',
  'libdbus-1-3',
  'libgbm1',
  'libnotify4',
  'libnss3',
  'libudev1',
  'libxss1',
];

const { author, description, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/**
 * Makes the archive and the deb beside `unpacked`, and removes that folder.
 *
 * @param {string} unpacked electron-builder's folder.
 * @param {{ quick: boolean }} options `quick` compresses less, to save time.
 */
export function packageLinux(unpacked, { quick }) {
  const app = join(dirname(unpacked), `lull-${version}-linux-${process.arch}`);
  renameSync(unpacked, app);
  makeWorldReadable(app);
  announce(`Making ${app}.tar.gz`);
  const tar = ['--owner=0', '--group=0', '-I', quick ? 'gzip -1' : 'gzip', '-C', dirname(app)];
  runOrFail(['tar', ...tar, '-cf', `${app}.tar.gz`, basename(app)]);
  if (isOnPath('dpkg-deb')) makeDeb(app, quick);
  else announce('There is no dpkg-deb on PATH, so no deb is made');
  rmSync(app, { recursive: true, force: true });
}

/**
 * @param {string} app
 * @param {boolean} quick
 */
function makeDeb(app, quick) {
  const architecture = capture(['dpkg', '--print-architecture']).stdout.trim();
  const deb = join(dirname(app), `lull_${version}_${architecture}.deb`);
  announce(`Making ${deb}`);
  const root = join(dirname(app), 'deb');
  /** @param {string} path */
  const place = (path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };

  renameSync(app, place('usr/lib/lull'));
  symlinkSync('../lib/lull/bin/lull', place('usr/bin/lull'));
  symlinkSync('../lib/lull/lull-desktop', place('usr/bin/lull-desktop'));
  cpSync(join(ROOT, 'LICENSE'), place('usr/share/doc/lull/copyright'));
  cpSync(join(ROOT, 'resources/lull.desktop'), place('usr/share/applications/lull.desktop'));
  cpSync(join(ROOT, 'resources/icon.svg'), place('usr/share/icons/hicolor/scalable/apps/lull.svg'));
  for (const icon of readdirSync(join(ROOT, 'resources/icons'))) {
    const target = `usr/share/icons/hicolor/${basename(icon, '.png')}/apps/lull.png`;
    cpSync(join(ROOT, 'resources/icons', icon), place(target));
  }
  const sizeKiB = parseInt(capture(['du', '-sk', root]).stdout);
  writeFileSync(place('DEBIAN/control'), control(architecture, sizeKiB));
  makeWorldReadable(root);
  // Where user namespaces are restricted, as on Ubuntu 24.04, Chromium's sandbox starts through this helper.
  chmodSync(join(root, 'usr/lib/lull/chrome-sandbox'), 0o4755);

  // xz would save a fifth of the size, and take minutes.
  runOrFail([
    'dpkg-deb',
    '--root-owner-group',
    ...(quick ? ['-Znone'] : ['-Zgzip', '-z6']),
    '--build',
    root,
    deb,
  ]);
  rmSync(root, { recursive: true });
}

/**
 * @param {string} architecture
 * @param {number} sizeKiB
 */
function control(architecture, sizeKiB) {
  return `Package: lull
Version: ${version}
Architecture: ${architecture}
Maintainer: ${author}
Installed-Size: ${sizeKiB}
Depends: ${DEPENDS.join(', ')}
Section: utils
Priority: optional
Description: ${description}
 Lull runs backups, batches, schedules and workflows, holds heavy work until
 you are away, and accounts for every run that it missed. This package has the
 desktop app and the lull command.
`;
}

/**
 * Without this, the umask of whoever builds the package would decide who can run it.
 *
 * @param {string} folder
 */
function makeWorldReadable(folder) {
  chmodSync(folder, 0o755);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) makeWorldReadable(path);
    else if (entry.isFile()) chmodSync(path, statSync(path).mode & 0o100 ? 0o755 : 0o644);
  }
}

/** @param {Command} command */
function runOrFail(command) {
  if (!run(command))
    throw new SetupError(`${command[0]} failed. Fix the cause shown above and run this again.`);
}
