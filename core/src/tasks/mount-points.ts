import type { Need } from '../contract/index.ts';
import { driveOf } from '../platform/drives.ts';

/** Reads the disk, and returns the needed paths at which a drive is mounted now. */
export function findMountPoints(needs: Need[]): string[] {
  return needs.flatMap((need) =>
    need.type === 'path' && driveOf(need.path) === need.path ? [need.path] : [],
  );
}

/** Marks the needs for these paths. Without the mark, the folder that an unplugged drive leaves would meet the need. */
export function withMountPoints(needs: Need[], mountPoints: string[]): Need[] {
  return needs.map((need) =>
    need.type === 'path' && mountPoints.includes(need.path) ? { ...need, mounted: true } : need,
  );
}
