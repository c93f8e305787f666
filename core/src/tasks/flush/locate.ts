import { dirname } from 'node:path';
import { codeOf } from '../../contract/index.ts';
import { checkAccess, realPath, statPath, UNTIL_IT_ANSWERS } from '../../platform/user-files/user-files.ts';

/** A file system, and a folder through which it can be flushed. */
export interface Location {
  device: number;
  folder: string;
}

const OUT_OF_REACH = new Set<unknown>(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG']);

/** Rethrows an error that tells of a broken drive. */
export function nullIfOutOfReach(error: unknown): null {
  if (OUT_OF_REACH.has(codeOf(error))) return null;
  throw error;
}

async function locateExisting(path: string): Promise<Location> {
  const { type, dev: device } = await statPath(path, UNTIL_IT_ANSWERS);
  return { device, folder: type === 'folder' ? path : dirname(await realPath(path, UNTIL_IT_ANSWERS)) };
}

/** A command may have moved or deleted the path, and the nearest folder above it then holds that change. */
export async function locate(path: string): Promise<Location> {
  if (dirname(path) === path) return locateExisting(path);
  return (await locateExisting(path).catch(nullIfOutOfReach)) ?? locate(dirname(path));
}

/** The nearest folder of the same file system that this user may open. Null if there is none. */
export async function findOpenable({ device, folder }: Location): Promise<string | null> {
  const found = await statPath(folder, UNTIL_IT_ANSWERS).catch(nullIfOutOfReach);
  if (found && found.dev !== device) return null;
  if ((await checkAccess(folder, 'read', UNTIL_IT_ANSWERS).catch(nullIfOutOfReach)) !== null) return folder;
  return dirname(folder) === folder ? null : findOpenable({ device, folder: dirname(folder) });
}
