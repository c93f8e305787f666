import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { announce, SetupError } from '../../launcher/messages.js';
import { run } from '../../launcher/programs.js';

const PACKAGES = [
  'systemd',
  'systemd-sysv',
  'udev',
  'dbus',
  'dbus-user-session',
  'libpam-systemd',
  'polkitd',
  'procps',
  'kmod',
  'e2fsprogs',
  'zstd',
  'imagemagick',
  'ffmpeg',
  'linux-image-amd64',
];

const LEFT_OUT = [
  '/usr/share/doc/*',
  '/usr/share/locale/*',
  '/usr/share/man/*',
  '/lib/modules/*/kernel/drivers/gpu/*',
  '/lib/modules/*/kernel/drivers/net/*',
  '/lib/modules/*/kernel/drivers/media/*',
  '/lib/modules/*/kernel/sound/*',
];

/** An initramfs with every driver takes an emulated processor far longer to unpack. */
const SMALL_INITRAMFS = [
  'mkdir -p "$1/etc/initramfs-tools/conf.d"',
  'printf "MODULES=list\\nRESUME=none\\n" > "$1/etc/initramfs-tools/conf.d/small"',
  'printf "virtio_pci\\nvirtio_blk\\next4\\ncrc32c\\n" > "$1/etc/initramfs-tools/modules"',
].join('; ');

const RECIPE = [
  '--variant=apt',
  '--architectures=amd64',
  ...LEFT_OUT.map((path) => `--dpkgopt=path-exclude=${path}`),
  `--setup-hook=${SMALL_INITRAMFS}`,
  '--customize-hook=chroot "$1" useradd --create-home --uid 1000 --shell /bin/bash user',
  `--include=${PACKAGES.join(',')}`,
  'bookworm',
];

/**
 * The folder of a Debian 12 system with systemd, a kernel and an account named `user`. Building it takes minutes, so
 * it is kept in `cache` until the recipe changes.
 *
 * @param {string} cache
 */
export function debianRoot(cache) {
  const root = join(
    cache,
    `root-${createHash('sha256').update(RECIPE.join('\n')).digest('hex').slice(0, 12)}`,
  );
  if (existsSync(root)) return root;

  // Named only once it is whole, so that a build that was cut short is not taken for a system.
  const partial = `${root}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(cache, { recursive: true });
  announce('Building Debian for the virtual machine, which takes a few minutes');
  if (!run(['mmdebstrap', ...RECIPE, partial]))
    throw new SetupError('mmdebstrap failed. Fix the cause shown above and run this again.');
  renameSync(partial, root);
  return root;
}
