import { parse } from 'node:path';

/**
 * Call in a process that runs for long, once it has resolved its relative paths. If the folder that it was started in
 * is deleted, no worker thread can start, and if that is on a drive, the drive cannot be unmounted.
 */
export function leaveStartingFolder(): void {
  process.chdir(parse(process.execPath).root);
}
