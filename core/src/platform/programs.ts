import { accessSync, constants, statSync } from 'node:fs';
import { join, win32 } from 'node:path';

const DEFAULT_PATHEXT = '.COM;.EXE;.BAT;.CMD';

function extensionsOf(pathExt: string | undefined): string[] {
  return (pathExt || DEFAULT_PATHEXT).toLowerCase().split(';').filter(Boolean);
}

/** Windows has no execute permission, and goes by the name. */
function hasProgramExtension(name: string, pathExt: string | undefined): boolean {
  return extensionsOf(pathExt).includes(win32.extname(name).toLowerCase());
}

export function isExecutableFile(path: string): boolean {
  if (process.platform === 'win32' && !hasProgramExtension(path, process.env.PATHEXT)) return false;
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The files that `name` can stand for on Windows, where a folder of PATH may be in quotes. */
export function windowsCandidates(name: string, path: string, pathExt: string | undefined): string[] {
  const endings = hasProgramExtension(name, pathExt) ? [''] : extensionsOf(pathExt);
  return (path.match(/(?:"[^"]*"|[^;])+/g) ?? []).flatMap((folder) =>
    endings.map((ending) => win32.join(folder.replaceAll('"', ''), name + ending)),
  );
}

export function isOnPath(name: string, path = process.env.PATH ?? ''): boolean {
  const candidates =
    process.platform === 'win32'
      ? windowsCandidates(name, path, process.env.PATHEXT)
      : path.split(':').map((folder) => join(folder, name));
  return candidates.some(isExecutableFile);
}

const CMD_FLAGS = ['/d', '/s', '/c'];

/** The arguments that make cmd.exe run a line. It strips the outer quotes and takes the rest as typed. */
export function cmdArguments(line: string): string[] {
  return [...CMD_FLAGS, `"${line}"`];
}

/** cmd.exe does not understand Node's quoting of arguments, and every other program needs it. */
export function isForCmd(args: string[]): boolean {
  return args.length === CMD_FLAGS.length + 1 && CMD_FLAGS.every((flag, index) => args[index] === flag);
}
