import type { StoredEnding } from '../../queue/outcome.ts';

/** Where one run writes its result, and where that goes. Keepers and run records hold it, so fields may only be added. */
export interface Staging {
  /** The result. */
  path: string;
  /** The run's temporary folder, and `{out}` inside it. */
  folder: string;
  file: string;
  /** The stamps of the files that it may replace. Without it, it may replace any file. */
  replaces?: string[] | undefined;
  /** A batch's file, which the result may replace. */
  input?: string | undefined;
  umask?: number | undefined;
}

/** A success whose result is whole and on the disk. From the moment this is recorded, a recovery finishes the rename. */
export interface Placing {
  staging: Staging;
  stamp: string;
  ending: StoredEnding;
  /** The mount point of the result's drive. */
  drive: string | null;
}

/** A skip did no work, so it has no result. */
export function needsResult({ type, success }: Pick<StoredEnding, 'type' | 'success'>): boolean {
  return type === 'done' && success !== 'skipped';
}
