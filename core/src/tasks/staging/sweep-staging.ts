import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY, MINUTE, unlessMissing } from '../../contract/index.ts';
import { BRIEFLY, statIfThere } from '../../platform/user-files/user-files.ts';
import type { RunFiles } from '../output/run-files.ts';
import { discardStaged, readNote } from './staging-notes.ts';

/** How soon a temporary folder that could not be removed is looked for again. */
export const SWEEP_AGAIN_MS = MINUTE;
/** Backup drives take turns at one mount point, so a folder that is not on this one may be on the next. */
const OTHER_DRIVES_MS = 30 * DAY;

async function sweepOne(notePath: string, now: number): Promise<boolean> {
  const note = readNote(notePath);
  const mayBeElsewhere = note?.isRemovable && now - note.writtenAt < OTHER_DRIVES_MS;
  if (mayBeElsewhere && !(await statIfThere(note.realFolder, BRIEFLY).catch(() => null))) return false;
  return discardStaged(notePath);
}

/**
 * Removes the temporary folders of runs that are over. `isOpen` is given the folder of a run's files, and its id.
 * `left` counts those that are out of reach for now.
 */
export async function sweepStaging(
  files: RunFiles,
  now: number,
  isOpen: (root: string, runId: number) => boolean,
): Promise<{ removed: number; left: number }> {
  const over = unlessMissing(() => readdirSync(files.staging), []).filter((name) => {
    const [, owner, runId] = /^(.+)\.(\d+)\.json$/.exec(name) ?? [];
    return owner !== undefined && !isOpen(join(dirname(files.root), owner), Number(runId));
  });
  const swept = await Promise.all(over.map((name) => sweepOne(join(files.staging, name), now)));
  const removed = swept.filter(Boolean).length;
  return { removed, left: swept.length - removed };
}
