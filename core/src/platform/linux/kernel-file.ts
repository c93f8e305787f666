import { readFileSync } from 'node:fs';

/** Reads a file under /proc or /sys. Returns '' if it is missing or unreadable, as when its process has ended. */
export function readKernelFile(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}
