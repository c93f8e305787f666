import { shellLine } from '../launcher/programs.js';

/** @import { Command } from '../launcher/programs.js' */

/** @type {Record<string, string>} */
const PACKAGES = {
  Xvfb: 'xvfb',
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
  xdotool: 'xdotool',
  chromium: 'chromium',
  gio: 'libglib2.0-bin',
  'redis-server': 'redis-server',
  curl: 'curl',
  'ssh-agent': 'openssh-client',
  tcsh: 'tcsh',
  zsh: 'zsh',
  fish: 'fish',
  parallel: 'parallel',
  script: 'bsdutils',
  ffmpeg: 'ffmpeg',
  git: 'git',
  identify: 'imagemagick',
  openssl: 'openssl',
  bindfs: 'bindfs',
  ss: 'iproute2',
  restic: 'restic',
  borg: 'borgbackup',
  rsync: 'rsync',
  'qemu-system-x86_64': 'qemu-system-x86',
  mmdebstrap: 'mmdebstrap',
  wine: 'wine',
  mke2fs: 'e2fsprogs',
  mutter: 'mutter',
  sway: 'sway',
  wtype: 'wtype',
  Xwayland: 'xwayland',
  'dbus-launch': 'dbus-x11',
  dbusmock: 'python3-dbusmock',
  'libasound.so.2': 'libasound2',
  'libdbus-1.so.3': 'libdbus-1-3',
  'libdrm.so.2': 'libdrm2',
  'libgbm.so.1': 'libgbm1',
  'libnotify.so.4': 'libnotify4',
  'libnspr4.so': 'libnss3',
  'libnss3.so': 'libnss3',
  'libnssutil3.so': 'libnss3',
  'libsmime3.so': 'libnss3',
  'libudev.so.1': 'libudev1',
  'libXss.so.1': 'libxss1',
};
// GTK's dependencies include a font, and every library that Electron needs and is not named above.
const GTK = 'libgtk-3-0';
// Debian 13 and Ubuntu 24.04 added "t64" to these names, and there "libasound2" can mean an OSS shim.
const RENAMED = new Set([GTK, 'libasound2']);

/** @param {string} lddOutput */
export function unresolvedLibraries(lddOutput) {
  return [...new Set(lddOutput.match(/\S+(?= => not found)/g))];
}

/**
 * Arguments for `apt-get satisfy`, which takes the first of two names that the release has.
 *
 * @param {string[]} missing Names of libraries and programs.
 */
export function aptRequirements(missing) {
  const packages = new Set(missing.map((name) => PACKAGES[name] ?? GTK));
  return [...packages].map((name) => (RENAMED.has(name) ? `${name}t64 | ${name}` : name));
}

/**
 * @param {string[]} missing
 * @param {{ hasApt: boolean, privilege: 'root' | 'sudo' | 'none' }} machine
 * @returns {{ type: 'install', update: Command, install: Command } | { type: 'ask', message: string }}
 */
export function planPackages(missing, { hasApt, privilege }) {
  const lack = `This machine lacks ${missing.join(', ')}.`;
  if (!hasApt) {
    return { type: 'ask', message: `${lack}\nInstall the packages that provide them and run this again.` };
  }
  const satisfy = ['satisfy', '--no-install-recommends', ...aptRequirements(missing)];
  if (privilege === 'none') {
    const line = `sudo apt-get update && sudo apt-get ${shellLine(satisfy)}`;
    return { type: 'ask', message: `${lack}\nInstall them with this command, then try again:\n\n  ${line}` };
  }
  /** @type {Command} */
  const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300'];
  if (privilege === 'sudo') apt.unshift('sudo', '-n');
  return { type: 'install', update: [...apt, 'update'], install: [...apt, '-y', '--no-remove', ...satisfy] };
}
