import { existsSync, statSync } from 'node:fs';
import { formatCommand, formatZonedTime, LullError } from '../contract/index.ts';
import { catalogFile, listBackups, setAsideFolder } from './backup-files.ts';

/** `fault` completes the sentence "The catalog …". The hint offers the last good backup. */
export function damagedCatalog(home: string, fault: string, cause?: unknown): LullError {
  const [latest] = listBackups(home);
  const offer = latest
    ? `The last good backup is from ${formatZonedTime(Date.parse(latest.at))}. To restore it: ${formatCommand(['lull', 'restore', latest.file])}`
    : 'There is no daily backup. To restore another: lull restore FILE';
  const hint = `${offer}\nOr to start afresh: lull restore --empty\nBoth set the current catalog aside, and overwrite nothing.`;
  return new LullError('damaged', `The catalog ${catalogFile(home)} ${fault}.`, hint, { cause });
}

/** SQLite treats a missing or empty file as a new database, and schedules would then stop silently. */
export function refuseIfLost(home: string): void {
  const found = statSync(catalogFile(home), { throwIfNoEntry: false });
  if (found?.size) return;
  if (listBackups(home).length > 0 || existsSync(setAsideFolder(home)))
    throw damagedCatalog(home, found ? 'is damaged: it is empty' : 'is missing');
}
