import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = dirname(dirname(dirname(fileURLToPath(import.meta.url))));
export const LAUNCHER = join(ROOT, 'scripts', 'lull.js');
/** False in an installed copy, which has no set-up and may be read-only. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'scripts', 'setup', 'main.js'));
export const RUNTIME = IS_CHECKOUT ? join(ROOT, '.runtime') : userCache();

/** The folder for the other queues that the benchmark compares Lull with. */
export const PEERS = join(RUNTIME, 'peers');

export const FALLBACK_NODE_HOME = join(RUNTIME, 'node');
export const FALLBACK_NODE_STAMP = join(FALLBACK_NODE_HOME, '.lull-stamp');
export const FALLBACK_NODE = join(FALLBACK_NODE_HOME, process.platform === 'win32' ? 'node.exe' : 'bin/node');

export function hasFallbackNode() {
  return existsSync(FALLBACK_NODE_STAMP) && existsSync(FALLBACK_NODE);
}

function userCache() {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'lull', 'Cache');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches', 'lull');
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'lull');
}
