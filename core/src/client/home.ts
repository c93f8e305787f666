import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** The data folder: the one given, else `LULL_HOME`, else the system's place for a user's data. */
export function resolveHome(given?: string): string {
  return resolve(given || process.env.LULL_HOME || envPaths('lull', { suffix: '' }).data);
}

/** Its modification time is when a process last took the lock. */
export function lockFile(home: string): string {
  return join(home, 'owner.lock');
}

export function engineSocket(home: string): string {
  return join(home, 'engine.sock');
}

/** Holds the web console's address while it is served. */
export function addressFile(home: string): string {
  return join(home, 'web-address');
}
