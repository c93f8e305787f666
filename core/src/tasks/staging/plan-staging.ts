import { basename, dirname, join, relative } from 'node:path';
import { BRIEFLY, pingMount } from '../../platform/user-files/user-files.ts';
import { fixedFolderOf, resultPathOf, type ResultFields } from './result-path.ts';
import type { Staging } from '../keeper-client/staging.ts';
import { createTemporaryName, temporaryFileName } from './temporary-names.ts';

/**
 * Chooses a run's temporary path. It throws if the result's path is refused, and a `HungMountError` if its drive does
 * not answer.
 */
export async function planStaging(
  payload: ResultFields & Pick<Staging, 'replaces'>,
  umask: number | undefined,
): Promise<Staging | undefined> {
  const { out, replaces } = payload;
  const path = resultPathOf(payload);
  if (out === undefined || path === undefined) return undefined;
  const fixed = fixedFolderOf({ ...payload, out });
  let parent = dirname(path);
  // A tool would also number its frames at a % in the name of a mirrored folder.
  while (relative(fixed, parent).includes('%')) parent = dirname(parent);
  await pingMount(parent, BRIEFLY);
  const folder = join(parent, createTemporaryName());
  const file = join(folder, temporaryFileName(basename(path)));
  return { path, folder, file, replaces, input: payload.file?.path, umask };
}
