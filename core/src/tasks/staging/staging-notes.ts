// A note names a temporary folder. It is on the disk before that folder is made, and goes only once the folder's removal
// is. Neither the run's record nor its job could serve: a power cut can lose the one, and an edit change the other.
import { readFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { tryOr } from '../../contract/index.ts';
import { driveOf, isPresent } from '../../platform/user-files/drives.ts';
import { BRIEFLY, mountThatCanHang, realPath } from '../../platform/user-files/user-files.ts';
import { flushIfPossible, removeFolder } from '../../platform/user-files/writes.ts';
import type { Staging } from '../keeper-client/staging.ts';
import { isTemporary } from './temporary-names.ts';

export interface StagingNote {
  staging: Staging;
  /** The temporary folder by a path with no link in it, since a link can be pointed elsewhere. */
  realFolder: string;
  /** The mount point of its drive, and whether another drive could be mounted there in its place. */
  drive: string | null;
  isRemovable: boolean;
  writtenAt: number;
}

/** The folder that is to hold the temporary one must exist. */
export async function writeNote(notePath: string, staging: Staging, now: number): Promise<void> {
  const parent = await realPath(dirname(staging.folder));
  const note: StagingNote = {
    staging,
    realFolder: join(parent, basename(staging.folder)),
    drive: driveOf(parent),
    isRemovable: mountThatCanHang(parent) !== null,
    writtenAt: now,
  };
  const made = await mkdir(dirname(notePath), { recursive: true });
  if (made) await flushIfPossible(dirname(made));
  await writeFile(notePath, JSON.stringify(note), { mode: 0o600, flush: true });
  await flushIfPossible(dirname(notePath));
}

export function readNote(notePath: string): StagingNote | null {
  return tryOr(() => JSON.parse(readFileSync(notePath, 'utf8')) as StagingNote, null);
}

/**
 * Removes a run's temporary folder, and then its note. Returns false if the note must stay, as when the drive is away.
 * It never rejects.
 */
export async function discardStaged(notePath: string): Promise<boolean> {
  try {
    // A note that is not whole was cut short before any folder was made.
    const note = readNote(notePath);
    if (note && isTemporary(basename(note.realFolder))) {
      const { realFolder, drive } = note;
      if (await removeFolder(realFolder, BRIEFLY)) await flushIfPossible(dirname(realFolder), BRIEFLY);
      else if (drive !== null && !(await isPresent(drive, true, BRIEFLY))) return false;
    }
    await rm(notePath, { force: true });
    return true;
  } catch {
    return false;
  }
}
