import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { toIso, type Backup } from '../contract/index.ts';

const NAME = /^catalog-(\d{4}-\d\d-\d\dT)(\d\d)(\d\d)(\d\d\.\d{3}Z)(-manual)?\.db$/;

export const catalogFile = (home: string): string => join(home, 'catalog.db');
export const backupFolder = (home: string): string => join(home, 'backups');
export const setAsideFolder = (home: string): string => join(home, 'set-aside');

/** Formats a time without colons, which Windows does not allow in a file name. */
export function timeInName(at: number): string {
  return toIso(at).replaceAll(':', '');
}

export function backupName(at: number, manual = false): string {
  return `catalog-${timeInName(at)}${manual ? '-manual' : ''}.db`;
}

/** Newest first. Files that Lull did not name are left out, so they are never rotated away. */
export function listBackups(home: string): Backup[] {
  try {
    return readdirSync(backupFolder(home))
      .filter((name) => NAME.test(name))
      .map((name) => ({
        file: join(backupFolder(home), name),
        at: name.replace(NAME, '$1$2:$3:$4'),
        manual: name.replace(NAME, '$5') !== '',
      }))
      .flatMap((backup) => {
        const found = statSync(backup.file, { throwIfNoEntry: false });
        return found && Date.parse(backup.at) ? [{ ...backup, bytes: found.size }] : [];
      })
      .sort((a, b) => b.at.localeCompare(a.at));
  } catch {
    return [];
  }
}
