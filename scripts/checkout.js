import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
export const LAUNCHER = join(ROOT, 'scripts', 'lull.js');
export const RUNTIME = join(ROOT, '.runtime');

export const FALLBACK_NODE_HOME = join(RUNTIME, 'node');
export const FALLBACK_NODE_STAMP = join(FALLBACK_NODE_HOME, '.lull-stamp');
export const FALLBACK_NODE = join(FALLBACK_NODE_HOME, process.platform === 'win32' ? 'node.exe' : 'bin/node');

export function hasFallbackNode() {
  return existsSync(FALLBACK_NODE_STAMP) && existsSync(FALLBACK_NODE);
}
