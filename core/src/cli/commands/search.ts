import { Option } from 'commander';
import {
  describeSearchGaps,
  JOB_STATES,
  MAX_PAGE,
  plural,
  sumCoverage,
  type JobFilter,
  type JobState,
} from '../../contract/index.ts';
import { since, wholeNumber } from '../input/arguments.ts';
import { noteTruncated, type ListOptions } from '../input/listing.ts';
import { writeToStdout } from '../output/output-sink.ts';
import { printNote } from '../output/printing.ts';
import { SearchText, toSearchHits, type SearchHit } from '../output/search-text.ts';
import type { LullCommand } from './lull-command.ts';

interface SearchFlags extends ListOptions, Pick<JobFilter, 'queue' | 'schedule' | 'batch' | 'since'> {
  state?: JobState;
  perRun?: number;
}

export function registerSearch(program: LullCommand): void {
  const search = program
    .command('search')
    .summary('find text in the output of all jobs')
    .description(
      'Find the lines of output that have this text, in any case, newest job first. It is plain text, not a pattern.',
    )
    .argument('<text>')
    .option('--schedule <name>', 'only the jobs of this schedule')
    .option('--batch <name>', 'only the jobs of this batch')
    .option('--queue <queue>', 'only the jobs of this queue')
    .addOption(new Option('--state <state>', 'only the jobs in this state').choices(JOB_STATES))
    .option('--since <time>', 'only the runs that ran from this time on, or from this long ago', since)
    .option('--per-run <n>', `at most this many lines of each run, up to ${MAX_PAGE}`, wholeNumber(1))
    .limitOptions()
    .examples(
      'lull search "permission denied"',
      'lull search error --schedule backup --since 7d',
      'lull search --json -- --dry-run',
    );

  search.handle<SearchFlags>(async ({ session, args: [text = ''], options, json, printResult }) => {
    const { queue, schedule, batch, state, perRun } = options;
    const query = { text, queue, schedule, batch, states: state && [state], since: options.since, perRun };
    const wanted = options.all ? Infinity : options.limit;
    const shown = new SearchText(text);
    const hits: SearchHit[] = [];
    let searched = sumCoverage([]);
    let found = 0;
    // One line more than is wanted tells whether the list is cut.
    for (let cursor: string | null | undefined; cursor !== null && found <= wanted;) {
      const limit = Math.min(wanted + 1 - found, MAX_PAGE);
      const page = await session.call('output.search', { ...query, limit, cursor });
      for (const run of page.items) {
        const lines = run.lines.slice(0, Math.max(0, wanted - found));
        const kept = {
          ...run,
          lines,
          moreLines: run.moreLines + (perRun ? run.lines.length - lines.length : 0),
        };
        found += run.lines.length;
        if (json) hits.push(...toSearchHits(kept));
        else if (lines.length > 0) await writeToStdout(Buffer.from(shown.describe(kept)));
      }
      searched = sumCoverage([searched, page.searched]);
      cursor = page.next;
    }
    const none = `No output has this text. ${plural(searched.runs, 'run was', 'runs were')} searched.`;
    printResult(hits, () => (found === 0 ? none : ''));
    if (found > wanted) noteTruncated(wanted);
    for (const gap of describeSearchGaps(searched)) printNote(gap);
  });
}
