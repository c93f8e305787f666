import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Runs `work` unless the stamp file records that it finished for the same `state`. The stamp is removed while
 * `work` runs, so work that fails or is killed runs again next time.
 *
 * @param {string} stamp
 * @param {() => string} state Called again after the work, so it can describe the work's results.
 * @param {() => void} work
 */
export function unlessStamped(stamp, state, work) {
  if (isStamped(stamp, state())) return;
  rmSync(stamp, { force: true });
  work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, state());
}

/**
 * @param {string} stamp
 * @param {string} state
 */
export function isStamped(stamp, state) {
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === state;
}

/**
 * Returns a digest that changes when a file in or under `paths` is added, removed or written.
 *
 * @param {string[]} paths
 */
export function fingerprint(paths) {
  const lines = paths.flatMap(filesUnder).map((file) => {
    const { size, mtimeMs } = statSync(file);
    return `${file} ${size} ${mtimeMs}`;
  });
  return digest(lines.join('\n'));
}

/** @param {string | Buffer} content */
export function digest(content) {
  return createHash('sha256').update(content).digest('hex');
}

/**
 * @param {string} path
 * @returns {string[]}
 */
export function filesUnder(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => name !== 'node_modules')
    .flatMap((name) => filesUnder(join(path, name)));
}
