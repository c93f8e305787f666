import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { backupFolder, backupName, catalogFile, listBackups } from '../../catalog/backup-files.ts';
import { copyCatalogFile, renameDurably } from '../../catalog/copying.ts';
import { APPLICATION_ID } from '../../catalog/migrations/list.ts';
import { readSettings } from '../../catalog/settings.ts';
import { explainStorageError, isDamage } from '../../catalog/storage-errors.ts';
import { codeOf, DAY, LullError, messageOf, toIso, type Backup } from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import {
  mountThatCanHang,
  readFileStart,
  replaceWithCopy,
  statIfThere,
} from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { backupMade } from './events.ts';

async function copyTo(
  { catalog, now }: QueueContext,
  home: string,
  file: string,
  manual = true,
): Promise<Backup> {
  const at = now();
  // SQLite writes on a thread of this process, so it must not be given a path that can hang.
  const isStaged = manual && mountThatCanHang(file) !== null;
  const folder = isStaged ? backupFolder(home) : dirname(file);
  const partial = join(folder, `.${basename(file)}.${randomBytes(4).toString('hex')}.partial`);
  let bytes: number;
  try {
    if (isStaged) mkdirSync(folder, { recursive: true });
    await copyCatalogFile(catalogFile(home), partial);
    bytes = statSync(partial).size;
    if (isStaged) await replaceWithCopy(file, partial).finally(() => rmSync(partial, { force: true }));
    else renameDurably(partial, file);
  } catch (error) {
    if (error instanceof HungMountError) throw error;
    if (isDamage(error)) throw explainStorageError(error, home);
    const cause = /FULL|ENOSPC|EDQUOT/.test(codeOf(error) ?? '') ? 'the disk is full' : messageOf(error);
    const hint = 'Check that its folder can be written to and has room. The catalog is unchanged.';
    throw new LullError('unavailable', `The backup ${file} could not be written: ${cause}.`, hint);
  }
  const backup = { file, at: toIso(at), bytes, manual };
  catalog.emit(backupMade, backup);
  return backup;
}

/** Reads SQLite's header: byte 18 is 1 in a file with no write-ahead log, and the application id is at byte 68. */
async function isBackup(file: string): Promise<boolean> {
  const header = await readFileStart(file, 72);
  return header.length === 72 && header[18] === 1 && header.readUInt32BE(68) === APPLICATION_ID;
}

/** If `path` is a folder, the backup is named after the current time. */
export async function backUpTo(context: QueueContext, home: string, path: string): Promise<Backup> {
  const found = await statIfThere(path);
  if (found?.type === 'folder') return copyTo(context, home, join(path, backupName(context.now())));
  const folder = await statIfThere(dirname(path));
  if (folder?.type !== 'folder')
    throw new LullError('invalid', `The folder ${dirname(path)} does not exist.`, 'Create it first.');

  // Never open one of the catalog's own files: closing it would drop this process's locks on it.
  const [own, live] = [statSync(home), statSync(catalogFile(home))];
  if (
    (folder.dev === own.dev && folder.ino === own.ino) ||
    (found?.dev === live.dev && found.ino === live.ino)
  )
    throw new LullError(
      'invalid',
      `${path} would be among Lull's own files.`,
      'Put the backup in another folder.',
    );
  if (found && !(found.type === 'file' && (found.size === 0 || (await isBackup(path)))))
    throw new LullError('conflict', `${path} exists, and is not a backup of Lull.`, 'Pick another name.');
  return copyTo(context, home, path);
}

/** Makes a backup in the data folder, and only then removes the oldest of its kind. */
export async function backUpAndRotate(
  context: QueueContext,
  home: string,
  kind: 'daily' | 'manual',
): Promise<Backup> {
  const { catalog, now } = context;
  const folder = backupFolder(home);
  mkdirSync(folder, { recursive: true });
  const manual = kind === 'manual';
  const made = await copyTo(context, home, join(folder, backupName(now(), manual)), manual);

  // Exclude the new backup by name, because after the clock was set back it is not the newest.
  const others = listBackups(home).filter((other) => other.manual === manual && other.file !== made.file);
  const { keepBackups } = readSettings(catalog);
  const isFuture = ({ at }: Backup): number => Number(at > made.at);
  const surplus =
    keepBackups === 0 ? [] : others.sort((a, b) => isFuture(a) - isFuture(b)).slice(keepBackups - 1);
  for (const { file } of surplus) rmSync(file, { force: true });
  for (const name of readdirSync(folder).filter((each) => each.includes('.partial'))) {
    const changedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? now();
    if (now() - changedAt > DAY / 2) rmSync(join(folder, name), { force: true });
  }
  catalog.mark('backups');
  return made;
}

/** When the next daily backup is due. Null if backups are off, or nothing has been added yet. */
export function nextBackupAt({ catalog, now }: QueueContext, home: string): number | null {
  const used = `SELECT 1 AS value FROM sqlite_sequence WHERE name IN ('jobs', 'schedules', 'workflows', 'batches')`;
  if (readSettings(catalog).keepBackups === 0 || catalog.number(used) === null) return null;
  const latest = listBackups(home).find(({ at, manual }) => !manual && Date.parse(at) <= now());
  return latest ? Date.parse(latest.at) + DAY : now();
}
