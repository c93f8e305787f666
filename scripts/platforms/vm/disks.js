import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ROOT } from '../../launcher/checkout.js';
import { SetupError } from '../../launcher/messages.js';
import { capture } from '../../launcher/programs.js';
import { configureGuest, DRIVES } from './guest-system.js';

/** @typedef {{ kernel: string, initrd: string, images: string[] }} Disks */

/**
 * @param {string} node
 * @param {string} target
 */
function copyNode(node, target) {
  cpSync(realpathSync(node), join(target, 'bin/node'));
  // conda-forge's Node has its libraries beside it. The system's are the guest's own.
  for (const library of capture(['ldd', node]).stdout.match(/(?<==> )\S+/g) ?? []) {
    if (library.startsWith(`${dirname(node)}/../lib/`))
      cpSync(realpathSync(library), join(target, 'lib', basename(library)));
  }
}

/**
 * @param {string} checkout
 * @param {string} target
 */
function copyLull(checkout, target) {
  /** @type {{ packages: Record<string, { dev?: boolean, link?: boolean }> }} */
  const { packages } = JSON.parse(readFileSync(join(checkout, 'package-lock.json'), 'utf8'));
  const dependencies = Object.entries(packages)
    .filter(([path, { dev, link }]) => path.startsWith('node_modules/') && !dev && !link)
    .map(([path]) => path)
    .filter((path) => existsSync(join(checkout, path)));
  for (const path of ['package.json', 'core/package.json', 'core/dist', 'scripts', ...dependencies])
    cpSync(join(checkout, path), join(target, path), { recursive: true });
  // Without its set-up it acts as an installed copy, which writes nothing to its own folder.
  for (const name of ['setup', 'setup.js'])
    rmSync(join(target, 'scripts', name), { recursive: true, force: true });
}

/**
 * Makes the machine's disks in `folder`: the system, `/opt` with Node, Lull and the tests' programs, and the drives.
 *
 * @param {string} folder
 * @param {{ root: string, node: string, checkout: string }} sources
 * @returns {Disks}
 */
export function makeDisks(folder, { root, node, checkout }) {
  /** @type {(label: string, size: string, ...options: string[]) => string} */
  const makeImage = (label, size, ...options) => {
    const image = join(folder, `${label}.img`);
    const { ok, stderr } = capture(['mke2fs', '-q', '-t', 'ext4', '-L', label, ...options, image, size]);
    if (!ok) throw new SetupError(`Could not make ${image}: ${stderr}`);
    return image;
  };
  const opt = join(folder, 'opt');
  copyNode(node, join(opt, 'node'));
  copyLull(checkout, join(opt, 'lull'));
  cpSync(join(ROOT, 'scripts/platforms/vm/guest'), join(opt, 'lull/guest'), { recursive: true });
  cpSync(join(ROOT, 'core/test/media'), join(opt, 'lull/core/test/media'), { recursive: true });
  configureGuest(root);
  const images = [
    makeImage('system', '3G', '-d', root),
    makeImage('opt', '1G', '-d', opt),
    ...DRIVES.map((name) => makeImage(name, '600M', '-E', 'root_owner=1000:1000')),
  ];
  rmSync(opt, { recursive: true });

  const boot = join(root, 'boot');
  /** @param {string} prefix */
  const bootFile = (prefix) =>
    join(boot, readdirSync(boot).find((name) => name.startsWith(prefix)) ?? prefix);
  return { kernel: bootFile('vmlinuz-'), initrd: bootFile('initrd.img-'), images };
}
