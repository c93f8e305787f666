import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { abridge, LullError, PLACEHOLDER, tryOr } from '../../contract/index.ts';
import { folderPath } from '../../readers/paths.ts';
import { fillPlaceholders, itemIn, type Item, type ItemFields } from '../command/placeholders.ts';

/** The fields of a payload that decide where its result goes. */
export interface ResultFields extends ItemFields {
  out?: string | undefined;
  cwd?: string | undefined;
}

/** No release has stored a template in which `{ext}` and `{reldir}` were text. */
const itemOfTemplate = (payload: ResultFields): Item => ({ ...itemIn(payload), extended: true });

/** A batch's folder is its user's choice, so a template may begin with it. */
const STARTS_AT_FILE = /^\{(?:dir)?\}/;

/** The folder that a template names before anything that a file's name or a line decides. */
export function fixedFolderOf(payload: ResultFields & { out: string }): string {
  const { out, file, cwd } = payload;
  const start = (file && STARTS_AT_FILE.exec(out)?.[0].length) ?? 0;
  const item = itemOfTemplate(payload);
  const first = [...out.matchAll(new RegExp(PLACEHOLDER, 'g'))].find(
    ({ 0: text, 1: literal, index }) => index >= start && !literal && fillPlaceholders(text, item) !== text,
  );
  // The added letter stands for the rest of the name in which the first placeholder is.
  return dirname(resolve(folderPath(cwd), `${fillPlaceholders(out.slice(0, first?.index), item)}x`));
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '' && way.split(sep, 1)[0] !== '..' && !isAbsolute(way);
}

/**
 * The full path of a job's result, or undefined if it has no `out`. It does not look at the disk. It throws if a file's
 * name or a line would lead the result out of the template's fixed folder, or leave it with no name.
 */
export function resultPathOf(payload: ResultFields): string | undefined {
  const { out, file, line, cwd } = payload;
  if (out === undefined) return undefined;
  const filled = fillPlaceholders(out, itemOfTemplate(payload));
  const [path, fixed] = [resolve(folderPath(cwd), filled), fixedFolderOf({ ...payload, out })];
  const hasName = !/^\.{0,2}$/.test(filled.split(sep === '/' ? '/' : /[\\/]/).at(-1) ?? '');
  if (hasName && isInside(fixed, path)) return path;
  const of = abridge(`The result of "${line ?? file?.rel ?? out}"`);
  throw hasName
    ? new LullError('invalid', `${of} would be outside ${fixed}.`, 'Name the result after {name} or {stem}.')
    : new LullError('invalid', `${of} would have no name.`, 'End the path of the result with a name.');
}

/** The same, but undefined where that throws. */
export function findResultPath(payload: ResultFields): string | undefined {
  return tryOr(() => resultPathOf(payload), undefined);
}
