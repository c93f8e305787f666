import { statSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { codeOf } from '../contract/index.ts';
import type { SubjectRule } from '../queue/task.ts';

function deviceOf(path: string): number | null {
  try {
    return statSync(path).dev;
  } catch {
    return null;
  }
}

/** The folder at which the drive that holds `path` is mounted. Null when `path` cannot be seen. */
function driveOf(path: string): string | null {
  const device = deviceOf(path);
  if (device === null) return null;
  let folder = path;
  while (dirname(folder) !== folder && deviceOf(dirname(folder)) === device) folder = dirname(folder);
  return folder;
}

/** Makes a file a job's subject. It is gone when it is missing while its drive is there. */
export function fileSubject<Payload>(pathOf: (payload: Payload) => string): SubjectRule<Payload> {
  return {
    of(payload) {
      const name = resolve(pathOf(payload));
      const place = driveOf(dirname(name));
      return { name, ...(place !== null && { place }) };
    },
    async isGone({ name, place }) {
      const missing = await lstat(name).then(
        () => false,
        (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR',
      );
      // The mount point of an absent drive is an ordinary folder of the drive above it.
      return missing && place !== undefined && driveOf(place) === place;
    },
  };
}
