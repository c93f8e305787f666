import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryOr } from '../../contract/index.ts';

const CLIMBS = /(^|[\\/])\.\.($|[\\/])/;
/** The same in a `path:` need or a workflow's text. */
const NAMES_PARENT = /(path|cwd|envFile)["']?:\s*["']?(\.\/)?\.\./;

/**
 * The folder as the user's shell names it, with its links kept, so that a job follows a link such as `current`. If one
 * of the texts has a path that starts with `..`, it is the real folder, since that is where the system goes up from.
 */
export function currentFolder(...texts: (string | undefined)[]): string {
  const [real, { PWD = '' }] = [process.cwd(), process.env];
  if (texts.some((text) => NAMES_PARENT.test(text ?? ''))) return real;
  return PWD === resolve(PWD) && tryOr(() => realpathSync(PWD), null) === real ? PWD : real;
}

export function resolveFromHere(path: string): string {
  return CLIMBS.test(path) ? resolve(path) : resolve(currentFolder(), path);
}
