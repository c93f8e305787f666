import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { catalogFile, setAsideFolder, timeInName } from '../../catalog/backup-files.ts';
import type { Catalog } from '../../catalog/catalog.ts';
import { COMPANIONS, copyCatalogFile, moveForGood } from '../../catalog/copying.ts';
import { checkFormat } from '../../catalog/migrate.ts';
import { openCatalog } from '../../catalog/open.ts';
import { MIGRATIONS } from '../../catalog/migrations/list.ts';
import { writeSetting } from '../../catalog/settings.ts';
import { explainStorageError } from '../../catalog/storage-errors.ts';
import { codeOf, LullError, messageOf, toIso, type Restoration } from '../../contract/index.ts';
import { endLeftRuns } from '../../tasks/keeper-client/left-runs.ts';
import { RunFiles } from '../../tasks/output/run-files.ts';
import type { Clock } from '../../timers/clock.ts';

/** Closes the catalog, if it is open, and runs `swap` while the data folder is still held. */
export type ReplaceCatalog = (swap: () => Promise<Restoration>) => Promise<Restoration>;

async function copyBackup(file: string, staging: string): Promise<void> {
  const refuse = (why: string): LullError =>
    new LullError('invalid', `${file} cannot be restored: ${why}.`, 'To list the backups: lull backups');
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) throw refuse(found ? 'it is not a file' : 'it does not exist');
  try {
    await copyCatalogFile(file, catalogFile(staging));
  } catch (error) {
    if (codeOf(error) === 'SQLITE_NOTADB') throw refuse('it is not a backup of Lull');
    if (codeOf(error)?.startsWith('SQLITE_CORRUPT')) throw refuse(`it is damaged (${messageOf(error)})`);
    throw codeOf(error) === 'SQLITE_CANTOPEN' ? refuse('it cannot be read') : error;
  }

  const copied = new Database(catalogFile(staging));
  try {
    const version = checkFormat(copied, MIGRATIONS);
    if (version === 0) throw refuse('it is empty');
  } catch (error) {
    if (codeOf(error) !== 'unavailable') throw error;
    throw refuse(/newer/.test(messageOf(error)) ? 'a newer Lull wrote it' : 'it is not a backup of Lull');
  } finally {
    copied.close();
  }
}

/** The highest ids that the catalog being replaced has given out, as far as it can still be read. */
function readCounters(home: string): Map<string, number> {
  let db: Database.Database | undefined;
  try {
    db = new Database(catalogFile(home), { readonly: true, fileMustExist: true });
    return new Map(db.prepare<[], [string, number]>('SELECT name, seq FROM sqlite_sequence').raw().all());
  } catch {
    return new Map();
  } finally {
    db?.close();
  }
}

/** Leaves the copy so that nothing runs by surprise, and no id or token given out since the backup means anything. */
function disarm(
  catalog: Catalog,
  counters: Map<string, number>,
  now: number,
): Omit<Restoration, 'at' | 'file' | 'setAside'> {
  // A damaged catalog does not tell its last token, but it cannot have made one each millisecond since 1970.
  counters.set('runs', Math.max(counters.get('runs') ?? 0, now));
  for (const [table, last] of counters) {
    const raise = catalog.sql('UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?');
    if (raise.run(last, table).changes === 0)
      catalog.sql('INSERT INTO sqlite_sequence VALUES (?, ?)').run(table, last);
  }
  // With no owner and no process to look for, the next recovery reclaims each run and counts it.
  catalog.db.exec(`
    UPDATE runs SET owner_id = NULL, kept = 0 WHERE ended_at IS NULL;
    UPDATE handovers SET epoch = 'restored';
    DELETE FROM owners;
    UPDATE presence SET ended = 'stopped' WHERE ended IS NULL`);
  const names = (update: string): string[] =>
    catalog
      .sql<{ name: string }>(`${update} RETURNING name`)
      .all()
      .map(({ name }) => name);
  return {
    queues: names('UPDATE queues SET paused = 1 WHERE paused = 0'),
    schedules: names(`UPDATE schedules SET state = 'paused', next_at = NULL WHERE state = 'active'`),
  };
}

async function swap(home: string, staging: string, file: string | null, clock: Clock): Promise<Restoration> {
  const runs = join(home, 'runs');
  const catalogIds = existsSync(runs) ? readdirSync(runs) : [];
  await Promise.all(catalogIds.map((id) => endLeftRuns(new RunFiles(join(runs, id)), clock)));

  const now = clock.now();
  const earlier = COMPANIONS.map((suffix) => `catalog.db${suffix}`).filter((name) =>
    existsSync(join(home, name)),
  );
  const aside = join(setAsideFolder(home), timeInName(now));
  const told = { at: toIso(now), file, setAside: earlier.length > 0 ? aside : null };
  const staged = openCatalog(staging);
  const keptId = staged.id();
  let restoration: Restoration;
  try {
    restoration = staged.transact(() => {
      const paused = file === null ? { queues: [], schedules: [] } : disarm(staged, readCounters(home), now);
      writeSetting(staged, 'restored', { ...told, ...paused });
      return { ...told, ...paused };
    });
  } finally {
    staged.close();
  }

  // Cut short from here on, the folder reads as having lost its catalog, and the restore can be repeated.
  const moves = [...earlier, ...catalogIds.filter((id) => id !== keptId).map((id) => join('runs', id))];
  for (const name of moves.filter((each) => existsSync(join(home, each)))) {
    mkdirSync(join(aside, name, '..'), { recursive: true });
    renameSync(join(home, name), join(aside, name));
  }
  moveForGood(catalogFile(staging), catalogFile(home));
  return restoration;
}

/** Puts a backup, or with null an empty catalog, in place of the current one. A bad backup changes nothing. */
export async function restore(
  { home, clock, replaceCatalog }: { home: string; clock: Clock; replaceCatalog: ReplaceCatalog },
  file: string | null,
): Promise<Restoration> {
  let staging: string | undefined;
  try {
    const folder = (staging = mkdtempSync(join(home, '.restoring-')));
    if (file !== null) await copyBackup(file, folder);
    openCatalog(folder).close();
    return await replaceCatalog(() => swap(home, folder, file, clock));
  } catch (error) {
    throw explainStorageError(error, home);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
  }
}
