import { homedir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { BatchSpec, FileFilters } from '../../contract/index.ts';
import { isTemporary } from '../../tasks/staging/temporary-names.ts';
import { compileGlob, toGlobPath, type GlobPath } from './glob/glob.ts';

/** Two hundred long patterns can take seconds for one path, so other work gets a turn after this much matching. */
const WORK_PER_TURN = 200_000;
/** Work is a pattern's length times a path's. This much is added to the latter, since a pattern may need compiling. */
const OVERHEAD = 100;

/** Decides which paths in a batch's folder belong to the batch. Paths use slashes on every system. */
export interface Matcher {
  folder: string;
  /** These go by a file's age and size, and so are applied to it later. */
  filters: FileFilters;
  matchesFile: (rel: string) => Promise<boolean>;
  matchesFolder: (rel: string) => Promise<boolean>;
}

/** As in .gitignore, a pattern with no slash matches at any depth. */
function anchor(pattern: string, folder: string): string {
  const full = pattern.replace(/^~(?=\/)/, homedir).normalize('NFC');
  const root = folder.normalize('NFC');
  const within = full.startsWith(`${root}/`) ? full.slice(root.length) : full;
  const bare = within.replace(/\/+/g, '/').replace(/\/$/, '');
  return bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
}

/** `Album [2020]` also matches that very name, as it does in bash, which passes on a word that matches nothing. */
function withPlainBrackets(pattern: string): string[] {
  const plain = pattern
    .split('/')
    .map((name) => (/[*?\\]/.test(name) ? name : name.replaceAll('[', '\\[')))
    .join('/');
  return plain === pattern ? [pattern] : [pattern, plain];
}

function compileAll(patterns: string[], dot: boolean): (path: GlobPath) => Promise<boolean> {
  const texts = patterns.flatMap(withPlainBrackets);
  const globs: ((path: GlobPath) => boolean)[] = [];
  let work = 0;
  return async (path) => {
    for (const [index, text] of texts.entries()) {
      work += text.length * (path.chars.length + OVERHEAD);
      if (work >= WORK_PER_TURN) {
        work = 0;
        await nextTurn();
      }
      if ((globs[index] ??= compileGlob(text, dot))(path)) return true;
    }
    return false;
  };
}

/** `dataFolder` is Lull's data folder, which every batch skips. */
export function createMatcher(spec: BatchSpec, dataFolder: string): Matcher {
  const { folder, globs, excludes = [], hidden = false } = spec;
  const wanted = (globs?.length ? globs : ['*']).map((pattern) => anchor(pattern, folder));
  const unwanted = excludes.map((pattern) => anchor(pattern, folder));
  const isWanted = compileAll(wanted, hidden);
  const isExcluded = compileAll(unwanted, true);
  // A folder whose whole content is excluded need not be read.
  const isExcludedFolder = compileAll(
    unwanted.map((pattern) => pattern.replace(/\/\*\*$/, '')),
    true,
  );
  const entersHidden = hidden || wanted.some((pattern) => /(^|[/{,])\\?\.[^/]*\//.test(pattern));
  const dataRel = relative(folder, dataFolder).replaceAll(sep, '/');
  return {
    folder,
    filters: spec,
    async matchesFile(rel) {
      const path = toGlobPath(rel);
      return (await isWanted(path)) && !(await isExcluded(path));
    },
    matchesFolder: async (rel) =>
      rel !== dataRel &&
      !isTemporary(rel) &&
      (entersHidden || rel[rel.lastIndexOf('/') + 1] !== '.') &&
      !(await isExcludedFolder(toGlobPath(rel))),
  };
}

/** Whether a scan would reach this file, and take it. */
export async function isMatched(matcher: Matcher, rel: string): Promise<boolean> {
  for (const { index } of rel.matchAll(/\//g))
    if (!(await matcher.matchesFolder(rel.slice(0, index)))) return false;
  return matcher.matchesFile(rel);
}

export function pathOf({ folder }: Pick<Matcher, 'folder'>, rel: string): string {
  return join(folder, rel);
}
