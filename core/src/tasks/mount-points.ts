import type { Catalog } from '../catalog/catalog.ts';
import { readSetting, writeSetting } from '../catalog/settings.ts';
import { tryOr } from '../contract/index.ts';
import { isMountedAt } from '../platform/user-files/drives.ts';

const SETTING = 'mountPoints';

export const listMountPoints = (catalog: Catalog): string[] =>
  (readSetting(catalog, SETTING) as string[] | undefined) ?? [];

/**
 * Whether a drive is mounted at a needed path, or ever was when Lull looked. The catalog remembers that apart from any
 * job, or saving a job again while its drive is away would let it write into the bare mount point.
 */
export function isMountPoint(catalog: Catalog, path: string): boolean {
  if (listMountPoints(catalog).includes(path)) return true;
  if (!isMountedAt(path)) return false;
  // A full disk must not make a drive that is there count as absent. The next look records it.
  tryOr(
    () => catalog.transact(() => writeSetting(catalog, SETTING, [...listMountPoints(catalog), path])),
    null,
  );
  return true;
}
