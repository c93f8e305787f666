import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { toolEnvironment } from '../../build/tools.js';
import { ROOT } from '../../launcher/checkout.js';
import { announce, SetupError } from '../../launcher/messages.js';
import { isOnPath, run } from '../../launcher/programs.js';
import { unlessStamped } from '../../launcher/stamps.js';
import { npmCommand } from '../../setup/dependencies.js';

/** The oldest line of Node that Lull runs on. */
const NODE_PACKAGE = 'nodejs=22';

/**
 * Installs `name` in `folder`, unless that was done and `file` is still there.
 *
 * @param {{ folder: string, file: string, name: string }} what
 * @param {() => boolean} install
 */
function ensure({ folder, file, name }, install) {
  unlessStamped(
    `${folder}.stamp`,
    () => `${name} ${existsSync(file)}`,
    () => {
      announce(`Installing ${name} for Windows in ${folder}`);
      rmSync(folder, { recursive: true, force: true });
      if (!install() || !existsSync(file)) throw new SetupError(`${name} could not be installed; see above.`);
    },
  );
}

/**
 * Returns the path of node.exe.
 *
 * @param {string} cache
 */
export function ensureWindowsNode(cache) {
  const folder = join(cache, 'node');
  const file = join(folder, 'node.exe');
  ensure({ folder, file, name: NODE_PACKAGE }, () => {
    if (!isOnPath('micromamba'))
      throw new SetupError(
        'Node for Windows comes from conda-forge. Put micromamba on PATH, and run this again.',
      );
    const source = ['--platform', 'win-64', '--override-channels', '-c', 'conda-forge'];
    return run(['micromamba', 'create', '-y', '-q', '-p', folder, ...source, NODE_PACKAGE]);
  });
  return file;
}

/**
 * Returns a folder for NODE_PATH that has koffi's binary for Windows. better-sqlite3 ships its own for every system.
 *
 * @param {string} cache
 * @param {string} node
 */
export function ensureWindowsModules(cache, node) {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules/koffi/package.json'), 'utf8'));
  const folder = join(cache, 'modules');
  const modules = join(folder, 'node_modules');
  const binary = '@koromix/koffi-win32-x64';
  const name = `${binary}@${version}`;
  ensure({ folder, file: join(modules, binary), name }, () => {
    mkdirSync(folder, { recursive: true });
    // Without --force, npm refuses a package for another system.
    const flags = ['--force', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    return run([...npmCommand(node), 'install', '--prefix', folder, ...flags, name], {
      cwd: folder,
      env: toolEnvironment(node),
    });
  });
  return modules;
}
