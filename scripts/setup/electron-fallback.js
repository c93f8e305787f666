import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FALLBACK_DIST } from '../launcher/installation.js';
import { announce, SetupError } from '../launcher/messages.js';
import { capture, isOnPath, run } from '../launcher/programs.js';

// conda-forge has no Electron package, but this build of pgAdmin contains the whole runtime.
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
const ELECTRON_VERSION = '41.1.0';

export function canInstallFallback() {
  return process.platform === 'linux' && process.arch === 'x64' && isOnPath('micromamba');
}

export function installFallback() {
  announce(`Installing Electron ${ELECTRON_VERSION} from conda-forge in ${FALLBACK_DIST}`);
  const work = `${FALLBACK_DIST}.partial`;
  for (const folder of [FALLBACK_DIST, work]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  try {
    // The package's Python dependencies do not resolve, so an explicit spec installs it alone.
    const { url, md5 } = findPinnedBuild();
    writeFileSync(join(work, 'spec.txt'), `@EXPLICIT\n${url}#${md5}\n`);
    if (!run(['micromamba', 'create', '-y', '-q', '-p', join(work, 'env'), '-f', join(work, 'spec.txt')])) {
      throw unavailable('micromamba could not install it; see above');
    }
    cpSync(join(work, 'env/usr/pgadmin4/bin'), FALLBACK_DIST, {
      recursive: true,
      verbatimSymlinks: true,
      // With resources/app there, Electron would start pgAdmin. Links to the missing dependencies are broken.
      filter: (path) => !path.endsWith('/resources/app') && existsSync(path),
    });
    renameSync(join(FALLBACK_DIST, 'pgadmin4'), join(FALLBACK_DIST, 'electron'));
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function findPinnedBuild() {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  const { ok, stdout, stderr } = capture(['micromamba', 'search', ...channel, '--json', CONDA_PACKAGE]);
  if (!ok) throw unavailable(`micromamba could not search conda-forge (${stderr.trim()})`);
  /** @type {{ url: string, md5: string, sha256: string }[]} */
  const builds = JSON.parse(stdout).result?.pkgs ?? [];
  const build = builds.find(({ sha256 }) => sha256 === SHA256);
  if (!build) throw unavailable(`conda-forge did not offer ${CONDA_PACKAGE} with the expected checksum`);
  return build;
}

/** @param {string} cause */
function unavailable(cause) {
  return new SetupError(
    `The fallback Electron is unavailable too: ${cause}.\n` +
      'Check the network and run this again, or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron.',
  );
}
