import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  unlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launcher/checkout.js';

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone, and that inherits a -g. It then replaces the
 * half-installed package, dependencies and all, with a link to the clone, which is about to be deleted.
 * This replaces the link with an empty folder and returns its path. In any other kind of install it returns null.
 */
export function reclaimGlobalFolder() {
  const { _PACOTE_NO_PREPARE_: preparing, npm_config_global_prefix: prefix } = process.env;
  if (!preparing || !prefix) return null;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'lull');
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== ROOT)
    return null;
  unlinkSync(folder);
  mkdirSync(folder);
  return folder;
}

/**
 * Copies the production dependencies into the folder that `reclaimGlobalFolder` returned.
 *
 * @param {string} folder
 */
export function restoreDependencies(folder) {
  /** @type {Record<string, { dev?: boolean, devOptional?: boolean, link?: boolean }>} */
  const packages = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')).packages;
  for (const [path, { dev, devOptional, link }] of Object.entries(packages)) {
    if (dev || devOptional || link || !path.startsWith('node_modules/') || !existsSync(join(ROOT, path)))
      continue;
    rmSync(join(folder, path), { recursive: true, force: true });
    cpSync(join(ROOT, path), join(folder, path), { recursive: true, verbatimSymlinks: true });
  }
}
