import { statSync, type Stats } from 'node:fs';

/** A string that changes when the file does. */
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
