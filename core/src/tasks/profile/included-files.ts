import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Variables } from '../../platform/base/platform.ts';
import { BRIEFLY, readFileStart, readFolder } from '../../platform/user-files/user-files.ts';

/** Each is looked at before a job starts. The files nearest to the shell's own are kept. */
const MAX_FILES = 100;
const MAX_FILE_BYTES = 256_000;
const MAX_PATH_LENGTH = 1000;

const WORD = String.raw`(?:"[^"\n]*"|'[^'\n]*'|\$\([\w -]*\)|\`[\w -]*\`|[^\s;&|()<>"'\`])+`;
const STATEMENTS = new RegExp(
  String.raw`(?<![^\s;&|({\`\\])(?:(?:source|\.|cat|<)[ \t]+(?<file>${WORD})|(?:for[ \t]+(?<loop>\w+)[ \t]+in[ \t]+|(?<name>\w+)=(?!\$\(|"\$\(|\`))(?<value>${WORD}))`,
  'g',
);

/** What cannot be known, such as a command's output, becomes a `*`. */
function expand(word: string, known: Variables): string {
  return word
    .replace(/^~(?=\/)/, '$HOME')
    .replace(/\$\([^()]*\)|`[^`]*`/g, '*')
    .replace(/\$(\w+)|\$\{(\w+)(?::?[-=]([^{}]*))?\}/g, (_, bare?: string, name = '', fallback?: string) => {
      const value = Object.hasOwn(known, bare ?? name) ? known[bare ?? name] : undefined;
      return value ?? (fallback === undefined ? '*' : expand(fallback, known));
    })
    .replace(/["']/g, '')
    .slice(0, MAX_PATH_LENGTH);
}

/** The paths that a profile's text reads with `source`, `.` or `cat`. It follows plain assignments and runs nothing. */
function findIncludes(text: string, variables: Variables): string[] {
  const known = { ...variables };
  const paths: string[] = [];
  for (const { groups = {} } of text.replace(/^[ \t]*#.*/gm, '').matchAll(STATEMENTS)) {
    const { file, loop, name, value = '' } = groups;
    if (file === undefined) known[loop ?? name ?? ''] = expand(value, known);
    else paths.push(expand(file, known));
  }
  return paths
    .filter((path) => isAbsolute(path) && !/^\/(dev|proc|sys)\//.test(path))
    .map((path) => resolve(path));
}

/** A pattern stands for the files that start and end as it does, and for their folder, which changes when one is added. */
async function expandPattern(path: string, home: string | undefined): Promise<string[]> {
  const [folder, parts] = [dirname(path), basename(path).split('*')];
  if (!path.includes('*')) return [path];
  // Histories and caches change these folders all the time.
  if (folder.includes('*') || folder === home || folder === '/tmp') return [];
  const [start = '', end = ''] = [parts[0], parts.at(-1)];
  const paths = [folder];
  try {
    for await (const { name } of readFolder(folder, BRIEFLY))
      if (name.startsWith(start) && name.endsWith(end) && paths.push(join(folder, name)) > MAX_FILES) break;
  } catch {
    // The folder is still watched, in case it appears.
  }
  return paths;
}

/** The startup files and those that they include, whether or not they exist. */
export async function listProfileFiles(startupFiles: string[], variables: Variables): Promise<string[]> {
  const [wanted, found] = [new Set(startupFiles), new Set<string>()];
  for (const pattern of wanted) {
    for (const path of await expandPattern(pattern, variables.HOME)) {
      if (found.size >= MAX_FILES) return [...found];
      if (found.has(path)) continue;
      found.add(path);
      const text = await readFileStart(path, MAX_FILE_BYTES, BRIEFLY).then(String, () => '');
      for (const included of findIncludes(text, variables)) wanted.add(included);
    }
  }
  return [...found];
}
