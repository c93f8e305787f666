import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildCore } from '../../build/build.js';
import { ROOT } from '../../launcher/checkout.js';
import { announce, SetupError } from '../../launcher/messages.js';
import { ensureNode } from '../../launcher/node-runtime.js';
import { isRoot } from '../../launcher/programs.js';
import { withSetupLock } from '../../launcher/setup-lock.js';
import { prepareTools } from '../../setup/prepare.js';
import { ensurePrograms } from '../../setup/system-packages.js';
import { debianRoot } from './debian-root.js';
import { makeDisks } from './disks.js';
import { Machine } from './machine.js';
import { testMediaCuts } from './media-cuts.js';
import { parseOptions } from './options.js';
import { testPowerCuts } from './power-cuts.js';
import { inGuest, testReboot } from './systemd-tests.js';

/** Each gets the machine switched on, leaves it so, and returns what it found wrong. */
const TESTS = {
  scopes: inGuest('scopes'),
  memory: inGuest('memory'),
  priority: inGuest('priority'),
  suspend: inGuest('suspend'),
  logout: inGuest('logout'),
  reboot: testReboot,
  'power-cuts': testPowerCuts,
  'media-cuts': testMediaCuts,
};

/**
 * Returns the Node to run the checkout with.
 *
 * @param {string | undefined} checkout
 */
async function prepareCheckout(checkout) {
  if (checkout) {
    if (existsSync(join(checkout, 'core/dist'))) return withSetupLock(ensureNode);
    throw new SetupError(`${checkout} is not a built checkout of Lull. Run \`npm run setup\` there first.`);
  }
  const node = await prepareTools();
  await withSetupLock(() => buildCore(node));
  return node;
}

/** @param {string[]} args */
export async function testInVirtualMachine(args) {
  const options = parseOptions(args, Object.keys(TESTS));
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isRoot())
    throw new SetupError('The virtual machine can only be built by root, on Linux for x64.');
  const node = await prepareCheckout(options.checkout);
  ensurePrograms(['qemu-system-x86_64', 'mmdebstrap', 'mke2fs']);
  const root = debianRoot(options.cache);

  const folder = mkdtempSync(join(tmpdir(), 'lull-vm-'));
  announce(`Making its disks in ${folder}, which is kept if a test fails`);
  const machine = new Machine(folder, makeDisks(folder, { root, node, checkout: options.checkout ?? ROOT }));
  const faults = [];
  try {
    await machine.boot();
    for (const [name, test] of Object.entries(TESTS)) {
      if (!options.tests.includes(name)) continue;
      announce(`Test: ${name}`);
      faults.push(...(await test(machine, options)));
    }
  } finally {
    await machine.cutPower();
  }
  console.log(faults.length === 0 ? '\nPassed.' : `\nFailed:\n${faults.join('\n')}`);
  if (faults.length === 0) rmSync(folder, { recursive: true });
  return faults.length === 0;
}
