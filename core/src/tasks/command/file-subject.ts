import { lstat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { codeOf } from '../../contract/index.ts';
import { driveOfSync } from '../../platform/user-files/drives.ts';
import type { SubjectRule } from '../../queue/task.ts';

/** Makes a file a job's subject. The file counts as gone if it is missing while its drive is mounted. */
export function fileSubject<Payload>(pathOf: (payload: Payload) => string | undefined): SubjectRule<Payload> {
  return {
    of(payload) {
      const path = pathOf(payload);
      if (path === undefined) return undefined;
      const name = resolve(path);
      const place = driveOfSync(dirname(name));
      return { name, ...(place !== null && { place }) };
    },
    async isGone({ name, place }) {
      const missing = await lstat(name).then(
        () => false,
        (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR',
      );
      // The mount point of an absent drive is an ordinary folder of the drive above it.
      return missing && place !== undefined && driveOfSync(place) === place;
    },
  };
}
