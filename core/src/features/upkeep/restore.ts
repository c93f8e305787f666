import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { catalogFile, setAsideFolder, timeInName } from '../../catalog/backup-files.ts';
import type { Catalog } from '../../catalog/catalog.ts';
import { SQLITE_FILE_SUFFIXES, copyCatalogFile, renameDurably } from '../../catalog/copying.ts';
import { raiseIdCounters, readIdCounters } from '../../catalog/counters.ts';
import { checkFormat, NewerFormatError } from '../../catalog/migrate.ts';
import { MIGRATIONS } from '../../catalog/migrations/list.ts';
import { openCatalog } from '../../catalog/open.ts';
import { writeSetting } from '../../catalog/settings.ts';
import { explainStorageError } from '../../catalog/storage-errors.ts';
import { codeOf, LullError, messageOf, toIso, type Restoration } from '../../contract/index.ts';
import { processProbe } from '../../platform/process-probe.ts';
import { copyToOwnFile, mountThatCanHang, statIfThere } from '../../platform/user-files/user-files.ts';
import { disownRuns } from '../../queue/recovery/open-runs.ts';
import { undoStartsByHand } from '../../queue/store/job-marks.ts';
import { pauseAllQueues } from '../../queue/store/queues.ts';
import { restoreRates } from '../../queue/store/restore-rates.ts';
import { endUnadoptedRuns } from '../../tasks/keeper-client/unadopted-runs.ts';
import { RunFiles } from '../../tasks/output/run-files.ts';
import type { Clock } from '../../timers/clock.ts';
import type { FolderOwner } from '../feature.ts';
import { lastHeartbeat, markStopped } from '../presence/presence.ts';
import { markUnrecordedSince } from '../receipts/wait-spans.ts';
import { pauseAllSchedules } from '../schedules/store.ts';
import { readSinceBackup } from './since-backup.ts';

/** SQLite reads on a thread of this process, so it must not be given a path that can hang. */
async function bringNear(file: string, staging: string): Promise<string> {
  if (mountThatCanHang(file) === null) return file;
  const copy = join(staging, 'given.db');
  // A catalog that was set aside has its latest commits in its write-ahead log.
  for (const suffix of ['', '-wal'])
    if (await statIfThere(file + suffix)) await copyToOwnFile(file + suffix, copy + suffix);
  return copy;
}

async function copyBackup(file: string, staging: string): Promise<void> {
  const refuse = (why: string): LullError =>
    new LullError('invalid', `${file} cannot be restored: ${why}.`, 'To list the backups: lull backups');
  const found = await statIfThere(file);
  if (found?.type !== 'file') throw refuse(found ? 'it is not a file' : 'it does not exist');
  try {
    await copyCatalogFile(await bringNear(file, staging), catalogFile(staging));
  } catch (error) {
    if (codeOf(error) === 'SQLITE_NOTADB') throw refuse('it is not a backup of Lull');
    if (codeOf(error)?.startsWith('SQLITE_CORRUPT')) throw refuse(`it is damaged (${messageOf(error)})`);
    throw ['SQLITE_CANTOPEN', 'EACCES'].includes(codeOf(error) ?? '') ? refuse('it cannot be read') : error;
  }

  const copied = new Database(catalogFile(staging));
  try {
    const version = checkFormat(copied, MIGRATIONS);
    if (version === 0) throw refuse('it is empty');
  } catch (error) {
    if (codeOf(error) !== 'unavailable') throw error;
    throw refuse(error instanceof NewerFormatError ? 'a newer Lull wrote it' : 'it is not a backup of Lull');
  } finally {
    copied.close();
  }
}

/** Pauses everything in the restored copy, and makes sure that no id or token issued since the backup is reused. */
function prepareRestoredCatalog(
  catalog: Catalog,
  counters: Map<string, number>,
  now: number,
): Omit<Restoration, 'at' | 'file' | 'setAside'> {
  // A damaged catalog's last run id is unknown, but it is less than the milliseconds since 1970.
  counters.set('runs', Math.max(counters.get('runs') ?? 0, now));
  raiseIdCounters(catalog, counters);
  disownRuns(catalog);
  undoStartsByHand(catalog);
  markStopped(catalog);
  markUnrecordedSince(catalog, lastHeartbeat(catalog), now);
  return { queues: pauseAllQueues(catalog), schedules: pauseAllSchedules(catalog) };
}

async function replaceCatalogFiles(
  home: string,
  staging: string,
  file: string | null,
  clock: Clock,
): Promise<Restoration> {
  const runs = join(home, 'runs');
  const catalogIds = existsSync(runs) ? readdirSync(runs) : [];
  await Promise.all(catalogIds.map((id) => endUnadoptedRuns(new RunFiles(join(runs, id)), clock)));

  const now = clock.now();
  const currentFiles = SQLITE_FILE_SUFFIXES.map((suffix) => `catalog.db${suffix}`).filter((name) =>
    existsSync(join(home, name)),
  );
  const aside = join(setAsideFolder(home), timeInName(now));
  const details = { at: toIso(now), file, setAside: currentFiles.length > 0 ? aside : null };
  const staged = openCatalog(staging);
  const keptId = staged.id();
  let restoration: Restoration;
  try {
    restoration = staged.transact(() => {
      const sinceBackup = file === null ? undefined : readSinceBackup(home, staged);
      const paused =
        file === null
          ? { queues: [], schedules: [] }
          : prepareRestoredCatalog(staged, readIdCounters(home), now);
      restoreRates(staged, catalogFile(home), clock, processProbe.self());
      const restored = { ...details, ...paused, ...(sinceBackup && { sinceBackup }) };
      writeSetting(staged, 'restored', restored);
      return restored;
    });
  } finally {
    staged.close();
  }

  // If this is interrupted from here on, the folder looks as if its catalog is missing, and the restore can be repeated.
  const moves = [...currentFiles, ...catalogIds.filter((id) => id !== keptId).map((id) => join('runs', id))];
  for (const name of moves.filter((each) => existsSync(join(home, each)))) {
    mkdirSync(join(aside, name, '..'), { recursive: true });
    renameSync(join(home, name), join(aside, name));
  }
  renameDurably(catalogFile(staging), catalogFile(home));
  return restoration;
}

/** Replaces the catalog with a backup, or with an empty one if `file` is null. A bad backup changes nothing. */
export async function restore(
  { home, clock, replaceCatalog }: Pick<FolderOwner, 'home' | 'replaceCatalog'> & { clock: Clock },
  file: string | null,
): Promise<Restoration> {
  let staging: string | undefined;
  try {
    const folder = (staging = mkdtempSync(join(home, '.restoring-')));
    if (file !== null) await copyBackup(file, folder);
    openCatalog(folder).close();
    return await replaceCatalog(() => replaceCatalogFiles(home, folder, file, clock));
  } catch (error) {
    throw explainStorageError(error, home);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
  }
}
