import { rmSync } from 'node:fs';
import { FALLBACK_NODE, FALLBACK_NODE_HOME, FALLBACK_NODE_STAMP } from './checkout.js';
import { announce, SetupError } from './messages.js';
import { capture, isOnPath, run } from './programs.js';
import { unlessStamped } from './stamps.js';

const CONDA_PACKAGE = 'nodejs=24';
const ADVICE = 'Install Node 24 (https://nodejs.org/en/download) and run this again.';

/**
 * Lull itself also runs on Node 23.6 and 25, but vitest does not.
 *
 * @param {string} version
 */
export function supportsDevTools(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return (major === 22 && minor >= 14) || major === 24 || major >= 26;
}

/** Returns the path of a Node that runs Lull and its tools. */
export function ensureNode() {
  if (supportsDevTools(process.versions.node)) return process.execPath;
  ensureFallbackNode("Lull's tools need Node 22 (from 22.14), 24, or 26 and later");
  return FALLBACK_NODE;
}

/** @param {string} need Why the running Node is not enough. */
export function ensureFallbackNode(need) {
  const state = () => `${CONDA_PACKAGE} ${capture([FALLBACK_NODE, '--version']).stdout}`;
  unlessStamped(FALLBACK_NODE_STAMP, state, () => install(`${need}. This is ${process.version}.`));
}

/** @param {string} cause */
function install(cause) {
  if (!isOnPath('micromamba')) {
    throw new SetupError(
      `${cause}\n${ADVICE} With micromamba on PATH, Lull installs one in ${FALLBACK_NODE_HOME} instead.`,
    );
  }
  announce(`${cause} Installing Node 24 from conda-forge in ${FALLBACK_NODE_HOME}`);
  rmSync(FALLBACK_NODE_HOME, { recursive: true, force: true });
  const create = ['create', '-y', '-q', '-p', FALLBACK_NODE_HOME, '--override-channels', '-c', 'conda-forge'];
  // Standard output belongs to the `lull` command that may be waiting for this.
  const installed =
    run(['micromamba', ...create, CONDA_PACKAGE], { stdio: ['ignore', 2, 2] }) &&
    run([FALLBACK_NODE, '--version'], { stdio: ['ignore', 'ignore', 2] });
  if (!installed) throw new SetupError(`micromamba could not install Node 24; see above. ${ADVICE}`);
}
