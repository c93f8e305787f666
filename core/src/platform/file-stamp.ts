import { statSync, type Stats } from 'node:fs';

/** Differs when a file has changed. */
export function stampOf({ size, mtimeMs }: Stats): string {
  return `${size}@${mtimeMs}`;
}

export function readStamp(path: string): string | undefined {
  try {
    return stampOf(statSync(path));
  } catch {
    return undefined;
  }
}
