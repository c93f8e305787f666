import { isAbsolute, join, relative, sep } from 'node:path';
import { LullError, type BatchSpec } from '../../contract/index.ts';
import { unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, lstatPath } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { folderPath } from '../../readers/paths.ts';
import { pathOf } from './matcher.ts';
import { outWithinFolder } from './result-paths.ts';
import type { BatchRow } from './store.ts';

const SOME_WAITING = `SELECT rel FROM batch_files WHERE batch_id = ? AND state = 'pending' LIMIT 100`;

/** Refuses a folder that holds none of the batch's waiting files, since each of them would fail there. */
export async function requireWaitingFiles(
  { catalog }: QueueContext,
  batch: BatchRow,
  folder: string,
): Promise<void> {
  const waiting = catalog.sql<{ rel: string }>(SOME_WAITING).all(batch.id);
  for (const { rel } of waiting) if (await unlessUnreadable(lstatPath(pathOf({ folder }, rel)))) return;
  if (!waiting[0]) return;
  throw new LullError(
    'invalid',
    `The files that batch "${batch.name}" is waiting for, such as ${waiting[0].rel}, are not in ${folder}.`,
    'Give the folder that holds them. If they are gone, cancel the batch first.',
  );
}

const SOME_DONE = `
  SELECT rel FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = ? AND state <> 'pending' AND state = 'succeeded' LIMIT 100`;

/** Refuses a folder that holds none of the done files that are still in the old one, since it would count as done. */
export async function requireDoneFiles(
  { catalog }: QueueContext,
  batch: BatchRow,
  folder: string,
): Promise<void> {
  let leftBehind: string | undefined;
  for (const rel of catalog.sql<string>(SOME_DONE).pluck().all(batch.id)) {
    // A share that hangs is a good reason to move.
    const old = await lstatPath(pathOf(batch.spec, rel), BRIEFLY).catch(() => null);
    if (!old) continue;
    if ((await unlessUnreadable(lstatPath(pathOf({ folder }, rel))))?.size === old.size) return;
    leftBehind ??= rel;
  }
  if (leftBehind === undefined) return;
  throw new LullError(
    'invalid',
    `The files that batch "${batch.name}" has done, such as ${leftBehind}, are still in ${batch.spec.folder}, and not in ${folder}.`,
    'Move them first. For a folder of other files, start a new batch.',
  );
}

/** The spec for a batch whose folder is now at `given`. Its paths that lay inside the old folder move with it. */
export function withFolder(spec: BatchSpec, given: string): BatchSpec {
  const folder = folderPath(given);
  const follow = (path: string): string => {
    const rel = isAbsolute(path) ? relative(spec.folder, path) : '..';
    return rel.split(sep)[0] === '..' || isAbsolute(rel) ? path : join(folder, rel);
  };
  const followPattern = (pattern: string): string =>
    pattern.startsWith(`${spec.folder}/`) ? `.${pattern.slice(spec.folder.length)}` : pattern;
  const followNeed = (need: string): string => need.replace(/(?<=^(?:path|free:[^:]*):).*/s, follow);
  const { globs, excludes, from, job } = spec;
  const [cwd, within] = [job.cwd && follow(job.cwd), outWithinFolder(spec)];
  return {
    ...spec,
    folder,
    ...(from !== undefined && { from: follow(from) }),
    ...(globs && { globs: globs.map(followPattern) }),
    ...(excludes && { excludes: excludes.map(followPattern) }),
    job: {
      ...job,
      ...(job.cwd !== undefined && { cwd }),
      ...(within !== undefined &&
        outWithinFolder({ ...spec, folder, job: { ...job, cwd } }) !== within && {
          out: join(folder, within),
        }),
      ...(job.envFile !== undefined && { envFile: follow(job.envFile) }),
      ...(job.needs && { needs: job.needs.map(followNeed) }),
      ...(job.while && { while: job.while.map(followNeed) }),
    },
  };
}
