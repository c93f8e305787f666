// A batch that an earlier release stored may have `{ext}` or `{reldir}` as text, meant for another program.
import { isDeepStrictEqual } from 'node:util';
import { findSites, mapExpectations, withoutUndefined, type BatchSpec } from '../../contract/index.ts';

type Job = BatchSpec['job'];

/** The parts of a job in which a file's placeholders are filled in. The template of its result is newer than both. */
const FIELDS = ['command', 'before', 'finally', 'expect'] as const satisfies (keyof Job)[];
const NEWER = /(?<!\$)\{(?:ext|reldir)\}/g;

/** Whether its files' jobs need `extended`. A worker of an earlier release cannot run those, so no others have it. */
export function usesNewerPlaceholders({ job, earlierPlaceholders }: BatchSpec): boolean {
  const texts = earlierPlaceholders ? [] : FIELDS.flatMap((field) => job[field] ?? []);
  return texts.some((text) => /\{(?:ext|reldir)\}|LULL_FILE_(?:EXT|RELDIR)/.test(text));
}

const double = (text: string): string => text.replace(NEWER, '{$&}');

const doubleInLine = (line: string): string =>
  findSites(line).reduceRight(
    (result, { at, text }) => result.slice(0, at) + double(text) + result.slice(at + text.length),
    line,
  );

/** The job as a new batch must have it to do the same. */
export function jobForNewBatch({ job, earlierPlaceholders }: BatchSpec): Job {
  if (!earlierPlaceholders) return job;
  const { command, before, finally: cleanUp, expect } = job;
  const inTexts = (texts: string[]): string[] =>
    (['fresh', 'output', 'no-output'] as const).reduce(
      (all, type) => mapExpectations(all, type, double),
      texts,
    );
  return withoutUndefined({
    ...job,
    command: typeof command === 'string' ? doubleInLine(command) : command?.map(double),
    before: before && doubleInLine(before),
    finally: cleanUp && doubleInLine(cleanUp),
    expect: expect && mapExpectations(inTexts(expect), 'check', doubleInLine),
  });
}

/** The spec to store in place of `stored`. The two stay text until the command changes. */
export function keepEarlierPlaceholders(spec: BatchSpec, stored: BatchSpec | undefined): BatchSpec {
  const { earlierPlaceholders: _given, ...wanted } = spec;
  if (!stored?.earlierPlaceholders) return wanted;
  const exported = jobForNewBatch(stored);
  // Applying its own export must change nothing.
  if (FIELDS.every((field) => isDeepStrictEqual(spec.job[field], exported[field]))) {
    const texts = Object.fromEntries(FIELDS.map((field) => [field, stored.job[field]]));
    return { ...wanted, job: withoutUndefined({ ...spec.job, ...texts }), earlierPlaceholders: true };
  }
  return isDeepStrictEqual(spec.job.command, stored.job.command)
    ? { ...wanted, earlierPlaceholders: true }
    : wanted;
}
