import { statSync, type Stats } from 'node:fs';
import { tryOr } from '../contract/index.ts';

/** A file's size and modification time, which change when it does, and its inode, which it keeps when it is moved. */
export function stampOf({ size, mtimeMs, ino }: Pick<Stats, 'size' | 'mtimeMs' | 'ino'>): string {
  return `${size}@${mtimeMs}#${ino}`;
}

/** An inode means nothing on another machine, and a stamp that an earlier release made has none. */
export function withoutInode(stamp: string): string {
  return stamp.split('#', 1).join('');
}

export function isUnchanged(before: string, after: string): boolean {
  return withoutInode(before) === withoutInode(after);
}

export function readStamp(path: string): string | undefined {
  return tryOr(() => stampOf(statSync(path)), undefined);
}
