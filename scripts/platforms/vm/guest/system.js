// What the tests of systemd share. They run as root in the virtual machine, and Lull runs as `user`.
import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect, isDeepStrictEqual } from 'node:util';

export const LULL =
  'env NODE_COMPILE_CACHE=/home/user/compile-cache /opt/node/bin/node /opt/lull/scripts/lull.js';

const USER_ID = 1000;
const PATIENCE_MS = 10 * 60_000;

/** @param {string} line */
export const asRoot = (line) => execFileSync('bash', ['-c', line], { encoding: 'utf8', cwd: '/' }).trim();

/**
 * The arguments of `runuser` for a line in a real login session, which logind knows.
 *
 * @param {string} line
 */
export const inLogin = (line) => ['--login', 'user', '--command', line];

/**
 * Runs a line as the user, with the manager in reach but in no login session.
 *
 * @param {string} line
 */
export function asUser(line) {
  const env = { PATH: '/usr/bin:/bin', HOME: '/home/user', XDG_RUNTIME_DIR: `/run/user/${USER_ID}` };
  return execFileSync('bash', ['-c', line], {
    uid: USER_ID,
    gid: USER_ID,
    env,
    cwd: '/',
    encoding: 'utf8',
  }).trim();
}

/** @param {string} path */
export function read(path) {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
}

/** @param {string | number} pid */
export const isAlive = (pid) => /\) [^ZX] /.test(read(`/proc/${pid}/stat`));

/** @param {string | number} pid */
export const cgroupOf = (pid) => `/sys/fs/cgroup${read(`/proc/${pid}/cgroup`).replace('0::', '')}`;

/**
 * An empty folder of the user's.
 *
 * @param {string} name
 */
export function makeFolder(name) {
  const folder = `/home/user/${name}`;
  if (existsSync(folder)) rmSync(folder, { recursive: true });
  mkdirSync(folder);
  chownSync(folder, USER_ID, USER_ID);
  return folder;
}

/**
 * @template Value
 * @param {string} what
 * @param {() => Value | Promise<Value>} look
 */
export async function waitFor(what, look) {
  for (const startedAt = performance.now(); performance.now() - startedAt < PATIENCE_MS; await sleep(1000)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/**
 * @param {string} promise
 * @param {boolean} holds
 * @param {unknown} [seen]
 */
export function check(promise, holds, seen) {
  const detail = seen === undefined ? '' : `: ${inspect(seen, { breakLength: Infinity, compact: true })}`;
  console.log(`${holds ? '  ok ' : 'FAULT'} ${promise}${detail}`);
}

/**
 * @param {string} promise
 * @param {unknown} seen
 * @param {unknown} expected
 */
export function checkEqual(promise, seen, expected) {
  const holds = isDeepStrictEqual(seen, expected);
  check(promise, holds, holds ? undefined : { seen, expected });
}
