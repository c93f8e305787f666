import { join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type { BatchSpec } from '../../contract/index.ts';

/** Decides which paths in a batch's folder belong to the batch. Paths use slashes on every system. */
export interface Matcher {
  folder: string;
  matchesFile: (rel: string) => boolean;
  matchesFolder: (rel: string) => boolean;
}

/** As in .gitignore, a pattern with no slash matches at any depth. */
function anchor(pattern: string, folder: string): string {
  const within = pattern.startsWith(`${folder}/`) ? pattern.slice(folder.length) : pattern;
  // In a name such as "Copy (1)" these are plain characters, which picomatch would read as a regular expression.
  const bare = within.replace(/\/+$/, '').replace(/(?<!\\)[()|]/g, '\\$&');
  return bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
}

/** `dataFolder` is Lull's data folder, which every batch skips. */
export function createMatcher(
  { folder, globs, excludes = [], hidden = false }: BatchSpec,
  dataFolder: string,
): Matcher {
  const wanted = (globs?.length ? globs : ['*']).map((pattern) => anchor(pattern, folder));
  // The `s` flag lets a wildcard match a line break in a name.
  const options = { flags: 'is', windows: false, nonegate: true, noextglob: true };
  const isWanted = picomatch(wanted, { ...options, dot: hidden });
  const isExcluded = picomatch(
    excludes.map((pattern) => anchor(pattern, folder) || '/'),
    { ...options, dot: true },
  );
  const entersHidden = hidden || wanted.some((pattern) => /(^|\/)\.[^/]*\//.test(pattern));
  const dataRel = relative(folder, dataFolder).replaceAll(sep, '/');
  return {
    folder,
    matchesFile: (rel) => isWanted(rel) && !isExcluded(rel),
    matchesFolder: (rel) =>
      rel !== dataRel && !isExcluded(rel) && (entersHidden || !/(^|\/)\.[^/]*$/.test(rel)),
  };
}

export function pathOf({ folder }: Pick<Matcher, 'folder'>, rel: string): string {
  return join(folder, rel);
}
