import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { announce, SetupError } from '../../launcher/messages.js';
import { capture, run } from '../../launcher/programs.js';

const RELEASE = 'trixie';
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';
const LIBRARIES = 'usr/lib/x86_64-linux-gnu';

/**
 * Runs that sway with its own C library, from the folder that it is unpacked in. The paths are relative, so that a user
 * who may not enter the folders above can use them.
 *
 * @type {import('../../launcher/programs.js').Command}
 */
export const NEWER_SWAY = [`${LIBRARIES}/ld-linux-x86-64.so.2`, '--library-path', LIBRARIES, 'usr/bin/sway'];

function findMirror() {
  const sources = capture(['apt-get', 'indextargets', '--no-release-info', '--format', '$(REPO_URI)']);
  const mirror = sources.stdout.split('\n').find((address) => /\/debian\/?$/.test(address));
  if (!mirror) throw new SetupError("Debian 13's sway comes from apt's Debian mirror, and apt has none.");
  return mirror;
}

/**
 * Unpacks Debian 13's sway and its libraries into `cache`, once, and returns the folder.
 *
 * @param {string} cache
 */
export function unpackNewerSway(cache) {
  const root = join(cache, `sway-${RELEASE}`);
  if (existsSync(root)) return root;

  // Named only once it is whole.
  const partial = `${root}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(cache, { recursive: true });
  announce("Unpacking Debian 13's sway");
  const source = `deb [signed-by=${KEYRING}] ${findMirror()} ${RELEASE} main`;
  if (!run(['mmdebstrap', '--quiet', '--variant=extract', '--include=sway,libc6', RELEASE, partial, source]))
    throw new SetupError('mmdebstrap failed. Fix the cause shown above and run this again.');
  renameSync(partial, root);
  return root;
}
