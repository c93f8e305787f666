import { resolve } from 'node:path';
import { parseNeed, type Need } from '../contract/index.ts';
import { expandHome } from '../readers/paths.ts';

/** Parses a need of a job that runs in `cwd`. It does not read the disk. */
export function resolveNeed(text: string, cwd: string, searchPath: string | undefined): Need {
  return parseNeed(text, { cwd, searchPath, resolvePath: (path) => resolve(cwd, expandHome(path)) });
}
