import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from './checkout.js';

/** @import { SpawnSyncOptions } from 'node:child_process' */
/** @typedef {[file: string, ...args: string[]]} Command */

/**
 * Runs a command in the checkout with its output shown, and returns whether it succeeded.
 *
 * @param {Command} command
 * @param {SpawnSyncOptions} [options]
 */
export function run([file, ...args], options = {}) {
  const { status, error } = spawnSync(file, args, {
    cwd: ROOT,
    stdio: ['ignore', 'inherit', 'inherit'],
    ...options,
  });
  if (error) console.error(`Could not run ${file}: ${error.message}`);
  return status === 0;
}

/**
 * Runs a command in the checkout and collects its output.
 *
 * @param {Command} command
 * @param {SpawnSyncOptions} [options]
 */
export function capture([file, ...args], options = {}) {
  const { status, stdout, stderr, error } = spawnSync(file, args, {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'pipe'],
    killSignal: 'SIGKILL',
    ...options,
    encoding: 'utf8',
  });
  const timedOut = error !== undefined && 'code' in error && error.code === 'ETIMEDOUT';
  return { ok: status === 0, timedOut, stdout: stdout ?? '', stderr: stderr ?? '' };
}

/** @param {string} name */
export function isOnPath(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return (process.env.PATH ?? '').split(delimiter).some((folder) => isExecutable(join(folder, file)));
}

/** @param {string} path */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function isRoot() {
  return process.getuid?.() === 0;
}

/**
 * Quotes a command so that it can be pasted into a shell.
 *
 * @param {string[]} words
 */
export function shellLine(words) {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}
