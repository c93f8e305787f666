import { isAbsolute, join, relative, sep } from 'node:path';
import type { BatchSpec } from '../../contract/index.ts';
import { folderPath } from '../../readers/paths.ts';

/** The spec for a batch whose folder is now at `given`. Its paths that lay inside the old folder move with it. */
export function withFolder(spec: BatchSpec, given: string): BatchSpec {
  const folder = folderPath(given);
  const follow = (path: string): string => {
    const rel = isAbsolute(path) ? relative(spec.folder, path) : '..';
    return rel.split(sep)[0] === '..' || isAbsolute(rel) ? path : join(folder, rel);
  };
  const followPattern = (pattern: string): string =>
    pattern.startsWith(`${spec.folder}/`) ? `.${pattern.slice(spec.folder.length)}` : pattern;
  const { globs, excludes, job } = spec;
  return {
    ...spec,
    folder,
    ...(globs && { globs: globs.map(followPattern) }),
    ...(excludes && { excludes: excludes.map(followPattern) }),
    job: {
      ...job,
      ...(job.cwd !== undefined && { cwd: follow(job.cwd) }),
      ...(job.envFile !== undefined && { envFile: follow(job.envFile) }),
      ...(job.needs && { needs: job.needs.map((need) => need.replace(/(?<=^path:).*/s, follow)) }),
    },
  };
}
