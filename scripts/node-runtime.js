import { rmSync } from 'node:fs';
import { FALLBACK_NODE, FALLBACK_NODE_HOME, FALLBACK_NODE_STAMP } from './checkout.js';
import { announce, SetupError } from './messages.js';
import { capture, isOnPath, run } from './programs.js';
import { unlessStamped } from './stamps.js';

const CONDA_PACKAGE = 'nodejs=24';

/**
 * Lull itself runs on any Node from 22.12, but vitest does not support 23 or 25.
 *
 * @param {string} version
 */
export function supportsDevTools(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return (major === 22 && minor >= 12) || major === 24 || major >= 26;
}

/** Returns the path of a Node that runs Lull and its tools. */
export function ensureNode() {
  if (supportsDevTools(process.versions.node)) return process.execPath;
  const state = () => `${CONDA_PACKAGE} ${capture([FALLBACK_NODE, '--version']).stdout}`;
  unlessStamped(FALLBACK_NODE_STAMP, state, installFallbackNode);
  return FALLBACK_NODE;
}

function installFallbackNode() {
  const advice = 'Install Node 24 (https://nodejs.org/en/download) and run this again.';
  if (!isOnPath('micromamba')) {
    throw new SetupError(
      `Lull's tools need Node 22 (from 22.12), 24, or 26 and later. This is ${process.version}.\n` +
        `${advice} With micromamba on PATH, set-up installs one inside the checkout instead.`,
    );
  }
  announce(`Node ${process.version} cannot run Lull's tools. Installing Node 24 in ${FALLBACK_NODE_HOME}`);
  rmSync(FALLBACK_NODE_HOME, { recursive: true, force: true });
  const channel = ['--override-channels', '-c', 'conda-forge'];
  const installed =
    run(['micromamba', 'create', '-y', '-q', '-p', FALLBACK_NODE_HOME, ...channel, CONDA_PACKAGE]) &&
    run([FALLBACK_NODE, '--version']);
  if (!installed) throw new SetupError(`micromamba could not install Node 24; see above. ${advice}`);
}
