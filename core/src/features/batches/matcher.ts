import { join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type { BatchSpec } from '../../contract/index.ts';

/** Which paths within a batch's folder count. They are written with slashes on every system. */
export interface Matcher {
  folder: string;
  takes: (rel: string) => boolean;
  enters: (rel: string) => boolean;
}

/** As in .gitignore, a pattern with no slash matches at any depth. */
function anchor(pattern: string, folder: string): string {
  const within = pattern.startsWith(`${folder}/`) ? pattern.slice(folder.length) : pattern;
  // In a name such as "Copy (1)" these are plain characters, which picomatch would read as a regular expression.
  const bare = within.replace(/\/+$/, '').replace(/(?<!\\)[()|]/g, '\\$&');
  return bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
}

/** `dataFolder` is Lull's own, which no batch enters. */
export function createMatcher(
  { folder, globs, excludes = [], hidden = false }: BatchSpec,
  dataFolder: string,
): Matcher {
  const wanted = (globs?.length ? globs : ['*']).map((pattern) => anchor(pattern, folder));
  // The s lets a wildcard match a line break in a name.
  const options = { flags: 'is', windows: false, nonegate: true, noextglob: true };
  const isWanted = picomatch(wanted, { ...options, dot: hidden });
  const isExcluded = picomatch(
    excludes.map((pattern) => anchor(pattern, folder) || '/'),
    { ...options, dot: true },
  );
  const entersHidden = hidden || wanted.some((pattern) => /(^|\/)\.[^/]*\//.test(pattern));
  const own = relative(folder, dataFolder).replaceAll(sep, '/');
  return {
    folder,
    takes: (rel) => isWanted(rel) && !isExcluded(rel),
    enters: (rel) => rel !== own && !isExcluded(rel) && (entersHidden || !/(^|\/)\.[^/]*$/.test(rel)),
  };
}

export function pathOf({ folder }: Pick<Matcher, 'folder'>, rel: string): string {
  return join(folder, rel);
}
