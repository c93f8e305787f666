import { win32 } from 'node:path';

const DEFAULT_PATHEXT = '.COM;.EXE;.BAT;.CMD';

function extensionsOf(pathExt: string | undefined): string[] {
  return (pathExt || DEFAULT_PATHEXT).toLowerCase().split(';').filter(Boolean);
}

/** Windows has no execute permission, and decides by the extension. */
export function hasProgramExtension(name: string, pathExt: string | undefined): boolean {
  return extensionsOf(pathExt).includes(win32.extname(name).toLowerCase());
}

/** A folder of PATH may be in quotes. */
export function programCandidates(name: string, { PATH = '', PATHEXT }: NodeJS.ProcessEnv): string[] {
  const extensions = hasProgramExtension(name, PATHEXT) ? [''] : extensionsOf(PATHEXT);
  return (PATH.match(/(?:"[^"]*"|[^;])+/g) ?? []).flatMap((folder) =>
    extensions.map((extension) => win32.join(folder.replaceAll('"', ''), name + extension)),
  );
}

/**
 * The files that starting `program` tries, in order. A path may leave its extension out. A bare name is first looked
 * for in the job's folder, as Node does, but a script that happens to lie there never takes the place of a program.
 */
export function startCandidates(program: string, cwd: string, PATH = ''): string[] {
  const isPath = /[\\/:]/.test(program);
  const extensions = extensionsOf(isPath ? DEFAULT_PATHEXT : '.COM;.EXE');
  const exact = win32.extname(program) === '' ? [] : [program];
  const here = [...exact, ...extensions.map((extension) => program + extension)];
  const onPath = isPath ? [] : programCandidates(program, { PATH });
  return [...here, ...onPath].map((file) => win32.resolve(cwd, file));
}
