import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, LullError, messageOf, tryOr, unlessMissing } from '../../contract/index.ts';

const PROBLEMS: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'a part of its path is not a folder',
  EACCES: 'you may not create files in its folder',
  ENOSPC: 'the disk is full',
};

/**
 * Gives a file new content in one step, so that a reader sees the old or the new and never a part. A new file is
 * readable by all, whatever the umask. One that exists keeps its mode and group.
 */
export function replaceFile(path: string, text: string): void {
  let partial: string | undefined;
  try {
    const file = unlessMissing(() => realpathSync(path), path);
    const earlier = statSync(file, { throwIfNoEntry: false });
    if (earlier && !earlier.isFile()) throw new Error('it is not a regular file');
    // A reader that takes every file with a certain ending must not take this one.
    const staged = join(dirname(file), `.${basename(file)}.${randomBytes(4).toString('hex')}.partial`);
    partial = staged;
    writeFileSync(staged, text, { flag: 'wx', mode: 0o600, flush: true });
    // Only a member of a group may give it a file, and many shares refuse both calls.
    if (earlier) tryOr(() => chownSync(staged, -1, earlier.gid), null);
    tryOr(() => chmodSync(staged, earlier ? earlier.mode & 0o777 : 0o644), null);
    renameSync(staged, file);
  } catch (error) {
    tryOr(() => partial && rmSync(partial), null);
    const message = `${path} could not be written: ${PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error)}.`;
    throw new LullError('invalid', message, 'Give the path of a file in a folder that you may write to.');
  }
}
