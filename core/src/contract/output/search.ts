import { z } from 'zod';
import { formatCount, plural } from '../format/numbers.ts';
import { job, jobFilter, MAX_SEARCH_LENGTH } from '../jobs/models.ts';
import { MAX_PAGE, paging, type MethodTable } from '../protocol/method.ts';
import { count, filled, id, time } from '../protocol/schemas.ts';

const matchingLine = z.object({
  /** Null for a line of the tail, which is searched once the output is no longer kept. */
  line: id.nullable(),
  /** Of a long line, the part around its first match. */
  text: z.string(),
});
export type MatchingLine = z.infer<typeof matchingLine>;

const matchingRun = job.pick({ name: true, state: true, result: true, schedule: true, batch: true }).extend({
  job: id,
  /** Which of the job's runs it is, counting from 1. */
  run: id,
  /** How many runs the job has had. */
  runCount: id,
  runId: id,
  startedAt: time,
  lines: z.array(matchingLine),
  /** The matching lines that `perRun` left out. */
  moreLines: count,
});
export type MatchingRun = z.infer<typeof matchingRun>;

const searchCoverage = z.object({
  /** The runs that had output. */
  runs: count,
  /** Those of them whose output is no longer kept, and those whose middle was cut. */
  removed: count,
  cut: count,
});
export type SearchCoverage = z.infer<typeof searchCoverage>;

const searchPage = z.object({
  /** A run that `limit` divides is on both pages, each with its own lines. */
  items: z.array(matchingRun),
  /** What this call has finished searching. */
  searched: searchCoverage,
  /** The `cursor` that goes on. A call does a bounded amount of work, so a page can be empty without being the last. */
  next: z.string().nullable(),
});
export type SearchPage = z.infer<typeof searchPage>;

export const searchMethods = {
  /** The lines of output that have a plain text, in any case. The newest job comes first, and then its newest run. */
  'output.search': {
    input: jobFilter.pick({ queue: true, states: true, schedule: true, batch: true }).extend({
      text: filled
        .max(MAX_SEARCH_LENGTH, `must be at most ${formatCount(MAX_SEARCH_LENGTH)} characters`)
        .refine((text) => !/[\r\n]/.test(text), 'must be one line'),
      /** Only the runs that have ended from this time on, or are running. */
      since: time.optional(),
      /** The most lines of one run. */
      perRun: id.max(MAX_PAGE, `must be at most ${formatCount(MAX_PAGE)}`).optional(),
      /** The most lines of this page. With `perRun`, its last run can take it further. */
      limit: paging.limit,
      cursor: z
        .string()
        .regex(/^\d{1,16}\.\d{1,16}(\.\d{1,15}){3}$/, 'must be the "next" of an earlier page')
        .optional(),
    }),
    output: searchPage,
    reads: ['output', 'jobs'],
  },
} satisfies MethodTable;

export function sumCoverage(parts: SearchCoverage[]): SearchCoverage {
  const sum = (key: keyof SearchCoverage): number => parts.reduce((total, part) => total + part[key], 0);
  return { runs: sum('runs'), removed: sum('removed'), cut: sum('cut') };
}

/** A sentence for each way in which a search could not see all that the runs had written. */
export function describeSearchGaps({ removed, cut }: SearchCoverage): string[] {
  return [
    removed > 0 &&
      `The output of ${plural(removed, 'run')} is no longer kept, so only the last lines were searched.`,
    cut > 0 && `${plural(cut, 'run')} wrote more than is kept, so only the start and the end were searched.`,
  ].filter((sentence) => sentence !== false);
}
