import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launcher/checkout.js';

const LOCK_FILE = join(ROOT, 'package-lock.json');

/**
 * better-sqlite3 ships prebuilt, and declares `gypfile: false`. npm drops that field whenever it writes a lock file,
 * and then runs node-gyp. An install from a git URL reads this lock file, so it would need Python and make.
 */
export function markPrebuilt() {
  const lock = JSON.parse(readFileSync(LOCK_FILE, 'utf8'));
  lock.packages['node_modules/better-sqlite3'].gypfile = false;
  writeFileSync(LOCK_FILE, `${JSON.stringify(lock, null, 2)}\n`);
}
