import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PEERS } from '../launcher/checkout.js';
import { npmCommand } from '../setup/dependencies.js';
import { announce, SetupError } from '../launcher/messages.js';
import { isOnPath, run } from '../launcher/programs.js';
import { unlessStamped } from '../launcher/stamps.js';
import { toolEnvironment } from '../build/tools.js';

const LIBRARIES = ['plainjob@0.0.14'];
const PROGRAMS = ['pueue=4.0.3'];

/**
 * Installs the queues that the benchmark compares Lull with. BullMQ is left out, as it is already a dependency.
 *
 * @param {string} node
 */
export function ensurePeers(node) {
  const wanted = [...LIBRARIES, ...PROGRAMS].join(', ');
  unlessStamped(
    join(PEERS, '.lull-stamp'),
    () => wanted,
    () => {
      if (!isOnPath('micromamba'))
        throw new SetupError('The benchmark takes pueue from conda-forge. Put micromamba on PATH.');
      announce(`Installing ${wanted} in ${PEERS}`);
      rmSync(PEERS, { recursive: true, force: true });
      mkdirSync(PEERS, { recursive: true });
      writeFileSync(join(PEERS, 'package.json'), '{}');
      const flags = ['--prefix', PEERS, '--ignore-scripts', '--no-audit', '--no-fund'];
      const conda = ['-y', '-q', '-p', join(PEERS, 'programs'), '--override-channels', '-c', 'conda-forge'];
      const installed =
        run([...npmCommand(node), 'install', ...flags, ...LIBRARIES], { env: toolEnvironment(node) }) &&
        run(['micromamba', 'create', ...conda, ...PROGRAMS]);
      if (!installed) throw new SetupError('The peers could not be installed. See the cause above.');
    },
  );
}
