import { dirname, relative, resolve } from 'node:path';
import { LullError, type BatchSpec } from '../../contract/index.ts';
import { expandHome } from '../../readers/paths.ts';
import { sampleLine } from '../../tasks/command/line-parts.ts';
import {
  findResultPath,
  isInside,
  resultPathOf,
  type ResultFields,
} from '../../tasks/staging/result-path.ts';
import { itemOf } from './batch-item.ts';

const cwdOf = ({ folder, job }: BatchSpec): string => expandHome(job.cwd ?? folder);

function fieldsOf(spec: BatchSpec, rel: string): ResultFields & { out: string } {
  return { out: expandHome(spec.job.out ?? ''), cwd: cwdOf(spec), ...itemOf(spec, rel) };
}

/** For a batch that has an `out`. It throws if the file's name or the line leads to no result. */
export const resultOf = (spec: BatchSpec, rel: string): string => resultPathOf(fieldsOf(spec, rel)) ?? '';

/** Undefined where `resultOf` throws, and for a batch with no `out`. */
export const findResultOf = (spec: BatchSpec, rel: string): string | undefined =>
  spec.job.out === undefined ? undefined : findResultPath(fieldsOf(spec, rel));

/** The file, or the path that a line would be if it is one. */
export function inputOf(spec: BatchSpec, rel: string): string {
  return fieldsOf(spec, rel).file?.path ?? resolve(cwdOf(spec), rel);
}

/** Names that have no part in common. */
const samplesOf = ({ colsep }: BatchSpec): string[] =>
  ['a/b.c', 'd/e.f', 'g.h'].map((name) => sampleLine(name, colsep));

/** The folder that holds all of a batch's results. Null if it has no `out`. */
export function resultsFolderOf(spec: BatchSpec): string | null {
  const [first, ...others] = samplesOf(spec).flatMap((rel) => findResultOf(spec, rel) ?? []);
  if (first === undefined) return null;
  let folder = dirname(first);
  while (folder !== dirname(folder) && !others.every((path) => isInside(folder, path)))
    folder = dirname(folder);
  return folder;
}

/** Whether a file that is moved keeps its result: that has the same path, or is the file itself. */
export function keepsResult(spec: BatchSpec, from: string, to: string): boolean {
  const [before, after] = [findResultOf(spec, from), findResultOf(spec, to)];
  return before === after || (before === inputOf(spec, from) && after === inputOf(spec, to));
}

/** The template from the batch's folder on, if it names a place inside that. It then moves with the folder. */
export function outWithinFolder(spec: BatchSpec): string | undefined {
  const { out } = spec.job;
  if (out === undefined || /^\{(?:dir)?\}/.test(out)) return undefined;
  const full = resolve(cwdOf(spec), expandHome(out));
  return isInside(spec.folder, full) ? relative(spec.folder, full) : undefined;
}

/** Refuses a template that does not tell files apart. */
export function checkOut(spec: BatchSpec): void {
  const { out } = spec.job;
  if (out === undefined) return;
  const results = samplesOf(spec).map((rel) => findResultOf(spec, rel));
  if (results.some((path) => path === undefined || path !== results[0])) return;
  const example = `${dirname(out) === '.' ? 'Results' : dirname(out)}/{reldir}/{name}`;
  throw new LullError(
    'invalid',
    `The result "${out}" has no placeholder, so every job of the batch would write that one file.`,
    `Name each result after its input, as in ${example}`,
  );
}
