import { readFileSync } from 'node:fs';
import { tryOr } from '../../contract/index.ts';

/** Reads a file under /proc or /sys. Returns '' if it is missing or unreadable, as when its process has ended. */
export function readKernelFile(path: string): string {
  return tryOr(() => readFileSync(path, 'latin1'), '');
}
