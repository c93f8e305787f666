import { statSync, type Stats } from 'node:fs';
import { tryOr } from '../contract/index.ts';

/** A string that changes when the file does. */
export function stampOf({ size, mtimeMs }: Pick<Stats, 'size' | 'mtimeMs'>): string {
  return `${size}@${mtimeMs}`;
}

export function readStamp(path: string): string | undefined {
  return tryOr(() => stampOf(statSync(path)), undefined);
}
