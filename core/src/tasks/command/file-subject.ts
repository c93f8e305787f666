import { dirname, resolve } from 'node:path';
import { codeOf } from '../../contract/index.ts';
import { driveOf, isPresent } from '../../platform/user-files/drives.ts';
import { BRIEFLY, lstatPath } from '../../platform/user-files/user-files.ts';
import type { SubjectRule } from '../../queue/task.ts';

/** Makes a file a job's subject. The file counts as gone if it is missing while its drive is mounted and answers. */
export function fileSubject<Payload>(pathOf: (payload: Payload) => string | undefined): SubjectRule<Payload> {
  return {
    of(payload) {
      const path = pathOf(payload);
      if (path === undefined) return undefined;
      const name = resolve(path);
      const place = driveOf(dirname(name));
      return { name, ...(place !== null && { place }) };
    },
    async isGone({ name, place }) {
      try {
        await lstatPath(name, BRIEFLY);
        return false;
      } catch (error) {
        if (place === undefined || (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR')) return false;
      }
      // The mount point of an absent drive is an ordinary folder of the drive above it.
      try {
        return await isPresent(place, true, BRIEFLY);
      } catch {
        return false;
      }
    },
  };
}
