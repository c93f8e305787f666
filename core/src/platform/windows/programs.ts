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
 * The files that starting `program` tries, in order. As in cmd.exe, a bare name is first looked for in the job's folder,
 * and a path may leave its extension out.
 */
export function startCandidates(program: string, cwd: string, PATH = ''): string[] {
  const extensions = extensionsOf(DEFAULT_PATHEXT);
  const isPath = /[\\/:]/.test(program);
  const exact = win32.extname(program) === '' ? [] : [program];
  const here = [...exact, ...extensions.map((extension) => program + extension)];
  const onPath = isPath ? [] : programCandidates(program, { PATH });
  return [...here, ...onPath].map((file) => win32.resolve(cwd, file));
}
