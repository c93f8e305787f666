import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launcher/checkout.js';

const LOCK_FILE = join(ROOT, 'package-lock.json');

/**
 * better-sqlite3 ships built, and says so with `gypfile: false`. npm drops that whenever it writes a lock file,
 * and then runs node-gyp. An install from a git URL reads our lock file, so it would need Python and make.
 */
export function markPrebuilt() {
  const lock = JSON.parse(readFileSync(LOCK_FILE, 'utf8'));
  lock.packages['node_modules/better-sqlite3'].gypfile = false;
  writeFileSync(LOCK_FILE, `${JSON.stringify(lock, null, 2)}\n`);
}
